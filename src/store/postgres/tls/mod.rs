//! TLS with the meanings that libpq gives to `sslmode`, of which rustls by itself knows only the strictest.

mod verifier;
mod x509;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use rustls::{
    ClientConfig, SupportedProtocolVersion,
    crypto::CryptoProvider,
    pki_types::{CertificateDer, CertificateRevocationListDer, PrivateKeyDer, pem::PemObject},
    sign::{CertifiedKey, SingleCertAndKey},
};
use tokio_postgres_rustls::MakeRustlsConnect;

use self::verifier::{Roots, Verifier};
use crate::store::{Result, StoreError};

/// How much of the server's certificate is checked.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Verification {
    Nothing,
    Issuer,
    IssuerAndName,
}

pub struct TlsOptions {
    pub verify: Verification,
    /// The file of trusted root certificates. If it is `None`, the system's are used.
    pub roots: Option<PathBuf>,
    pub revocation_file: Option<PathBuf>,
    pub revocation_folder: Option<PathBuf>,
    pub certificate: Option<PathBuf>,
    pub key: Option<PathBuf>,
    pub versions: Vec<&'static SupportedProtocolVersion>,
    /// Whether the handshake tells the server which host was meant (SNI).
    pub sends_name: bool,
}

impl Default for TlsOptions {
    fn default() -> TlsOptions {
        TlsOptions {
            verify: Verification::Nothing,
            roots: None,
            revocation_file: None,
            revocation_folder: None,
            certificate: None,
            key: None,
            versions: rustls::DEFAULT_VERSIONS.into(),
            sends_name: true,
        }
    }
}

fn unusable(parameter: &str, why: impl std::fmt::Display) -> StoreError {
    StoreError::Unavailable(format!("`{parameter}`: {why}"))
}

fn read_pem<T: PemObject>(parameter: &str, path: &Path) -> Result<Vec<T>> {
    let read = T::pem_file_iter(path).and_then(Iterator::collect);
    read.map_err(|why| unusable(parameter, format!("{}: {why}", path.display())))
}

fn certificates(parameter: &str, path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let read = read_pem(parameter, path)?;
    if read.is_empty() { Err(unusable(parameter, "the file holds no PEM certificate")) } else { Ok(read) }
}

impl TlsOptions {
    pub fn connector(&self) -> Result<MakeRustlsConnect> {
        let provider = CryptoProvider::get_default().ok_or_else(|| unusable("sslmode", "TLS is not set up"))?;
        let verifier = Verifier::new(self.verify, self.read_roots()?, self.read_revocations()?, provider);
        let verifier = verifier.map_err(|why| unusable("sslcrl", why))?;
        let builder = ClientConfig::builder_with_provider(provider.clone()).with_protocol_versions(&self.versions);
        let builder = builder.map_err(|why| unusable("sslmode", why))?;
        let builder = builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier));
        let mut config = match self.read_identity(provider)? {
            None => builder.with_no_client_auth(),
            Some(identity) => builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(identity))),
        };
        // PostgreSQL refuses a direct handshake that does not name its protocol. Like libpq, daybit always names it.
        config.alpn_protocols = vec![b"postgresql".into()];
        config.enable_sni = self.sends_name;
        Ok(MakeRustlsConnect::new(config))
    }

    fn read_roots(&self) -> Result<Roots> {
        match (&self.roots, self.verify) {
            (Some(path), _) => certificates("sslrootcert", path).map(Roots::Named),
            (None, Verification::Nothing) => Ok(Roots::Named(Vec::new())),
            // The system's roots prove nothing without a name check, since anyone can get a certificate for some name.
            (None, Verification::Issuer) => Err(unusable("sslmode", "verify-ca needs `sslrootcert`")),
            (None, Verification::IssuerAndName) => Ok(Roots::System(rustls_native_certs::load_native_certs().certs)),
        }
    }

    fn read_revocations(&self) -> Result<Vec<CertificateRevocationListDer<'static>>> {
        let mut lists = Vec::new();
        if self.verify == Verification::Nothing {
            return Ok(lists);
        }
        if let Some(file) = &self.revocation_file {
            lists = read_pem("sslcrl", file)?;
            if lists.is_empty() {
                return Err(unusable("sslcrl", "the file holds no PEM revocation list"));
            }
        }
        if let Some(folder) = &self.revocation_folder {
            for entry in folder.read_dir().map_err(|why| unusable("sslcrldir", why))? {
                let path = entry.map_err(|why| unusable("sslcrldir", why))?.path();
                if path.is_file() {
                    lists.extend(read_pem("sslcrldir", &path)?);
                }
            }
            if lists.is_empty() {
                return Err(unusable("sslcrldir", "the folder holds no PEM revocation list"));
            }
        }
        Ok(lists)
    }

    /// The client's certificate and key.
    fn read_identity(&self, provider: &CryptoProvider) -> Result<Option<CertifiedKey>> {
        let (chain, key) = match (&self.certificate, &self.key) {
            (None, None) => return Ok(None),
            (Some(certificate), Some(key)) => (certificates("sslcert", certificate)?, key),
            _ => return Err(unusable("sslcert", "it goes together with `sslkey`")),
        };
        let key = read_pem::<PrivateKeyDer>("sslkey", key)?.into_iter().next();
        let key = key.ok_or_else(|| unusable("sslkey", "the file holds no unencrypted PEM key"))?;
        let key = provider.key_provider.load_private_key(key).map_err(|why| unusable("sslkey", why))?;
        // rustls would make this check itself, but it cannot read a certificate of version 1.
        if let (Some(own), Ok(certified)) = (key.public_key(), x509::public_key(&chain[0]))
            && own != certified
        {
            return Err(unusable("sslkey", "it is not the key of `sslcert`"));
        }
        Ok(Some(CertifiedKey::new(chain, key)))
    }
}
