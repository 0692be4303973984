//! TLS with the meanings that libpq gives to `sslmode`, of which rustls by itself knows only the strictest.

use std::{path::PathBuf, sync::Arc};

use rustls::{
    ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{CryptoProvider, WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature},
    pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime, pem::PemObject},
    server::ParsedCertificate,
};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::store::StoreError;

/// How much of the server's certificate is checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Verification {
    #[default]
    Nothing,
    Issuer,
    IssuerAndName,
}

#[derive(Default)]
pub struct TlsOptions {
    pub verify: Verification,
    /// The file of trusted root certificates. If it is `None`, the system's are used.
    pub roots: Option<PathBuf>,
    pub certificate: Option<PathBuf>,
    pub key: Option<PathBuf>,
}

fn unusable(parameter: &str, why: impl std::fmt::Display) -> StoreError {
    StoreError::Unavailable(format!("`{parameter}`: {why}"))
}

fn certificates(parameter: &str, path: &PathBuf) -> Result<Vec<CertificateDer<'static>>, StoreError> {
    let read = CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let read = read.map_err(|why| unusable(parameter, why))?;
    if read.is_empty() { Err(unusable(parameter, "the file holds no PEM certificate")) } else { Ok(read) }
}

impl TlsOptions {
    pub fn connector(&self) -> Result<MakeRustlsConnect, StoreError> {
        // As in libpq, naming a root asks for the issuer to be checked.
        let verify = if self.roots.is_some() && self.verify == Verification::Nothing {
            Verification::Issuer
        } else {
            self.verify
        };
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(match &self.roots {
            Some(path) => certificates("sslrootcert", path)?,
            None if verify == Verification::Nothing => Vec::new(),
            // The system's roots prove nothing without a name check, since anyone can get a certificate for some name.
            None if verify == Verification::Issuer => return Err(unusable("sslmode", "verify-ca needs `sslrootcert`")),
            None => rustls_native_certs::load_native_certs().certs,
        });
        let provider = CryptoProvider::get_default().ok_or_else(|| unusable("sslmode", "TLS is not set up"))?;
        let algorithms = provider.signature_verification_algorithms;
        let builder = ClientConfig::builder_with_provider(provider.clone()).with_safe_default_protocol_versions();
        let builder = builder.map_err(|why| unusable("sslmode", why))?;
        let builder =
            builder.dangerous().with_custom_certificate_verifier(Arc::new(Verifier { verify, roots, algorithms }));
        Ok(MakeRustlsConnect::new(match (&self.certificate, &self.key) {
            (None, None) => builder.with_no_client_auth(),
            (Some(certificate), Some(key)) => {
                let key = PrivateKeyDer::from_pem_file(key).map_err(|why| unusable("sslkey", why))?;
                let chain = certificates("sslcert", certificate)?;
                builder.with_client_auth_cert(chain, key).map_err(|why| unusable("sslkey", why))?
            }
            _ => return Err(unusable("sslcert", "it goes together with `sslkey`")),
        }))
    }
}

#[derive(Debug)]
struct Verifier {
    verify: Verification,
    roots: RootCertStore,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let parsed = ParsedCertificate::try_from(certificate)?;
        if self.verify >= Verification::Issuer {
            verify_server_cert_signed_by_trust_anchor(&parsed, &self.roots, intermediates, now, self.algorithms.all)?;
        }
        if self.verify == Verification::IssuerAndName {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
