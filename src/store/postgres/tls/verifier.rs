//! Checks the server's certificate: with rustls where it can, and with `x509` where libpq accepts more than the web does.

use std::sync::Arc;

use rustls::{
    CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
    client::{
        VerifierBuilderError, WebPkiServerVerifier,
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{
        CryptoProvider, WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature,
        verify_tls13_signature_with_raw_key,
    },
    pki_types::{CertificateDer, CertificateRevocationListDer, ServerName, UnixTime},
    server::ParsedCertificate,
};

use super::{Verification, x509};

pub enum Roots {
    /// The operator's own, under which libpq's wider rules apply.
    Named(Vec<CertificateDer<'static>>),
    /// The public authorities, under which only the web's rules apply.
    System(Vec<CertificateDer<'static>>),
}

#[derive(Debug)]
pub struct Verifier {
    verify: Verification,
    roots: Arc<RootCertStore>,
    /// Empty if the roots are the system's.
    named_roots: Vec<CertificateDer<'static>>,
    /// Set if there are revocation lists, which only this verifier of rustls reads.
    with_revocations: Option<Arc<WebPkiServerVerifier>>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Verifier {
    pub fn new(
        verify: Verification,
        roots: Roots,
        revocations: Vec<CertificateRevocationListDer<'static>>,
        provider: &Arc<CryptoProvider>,
    ) -> Result<Verifier, VerifierBuilderError> {
        let (all_roots, named_roots) = match roots {
            Roots::Named(roots) => (roots.clone(), roots),
            Roots::System(roots) => (roots, Vec::new()),
        };
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(all_roots);
        let roots = Arc::new(roots);
        let mut with_revocations = None;
        if !revocations.is_empty() {
            let builder = WebPkiServerVerifier::builder_with_provider(roots.clone(), provider.clone());
            with_revocations = Some(builder.with_crls(revocations).enforce_revocation_expiration().build()?);
        }
        let algorithms = provider.signature_verification_algorithms;
        Ok(Verifier { verify, roots, named_roots, with_revocations, algorithms })
    }

    fn check_issuer(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        now: UnixTime,
    ) -> Result<(), Error> {
        if let Some(verifier) = &self.with_revocations {
            return match verifier.verify_server_cert(certificate, intermediates, name, &[], now) {
                // It looks at the name last, so this error means that the chain is good.
                Ok(_) | Err(Error::InvalidCertificate(CertificateError::NotValidForNameContext { .. })) => Ok(()),
                Err(error) => Err(error),
            };
        }
        let is_named = self.named_roots.iter().any(|root| root == certificate);
        if !self.named_roots.is_empty() && (is_named || x509::is_version_1_or_authority(certificate)) {
            return x509::check_chain(certificate, intermediates, &self.named_roots, now, self.algorithms.all);
        }
        let parsed = ParsedCertificate::try_from(certificate)?;
        verify_server_cert_signed_by_trust_anchor(&parsed, &self.roots, intermediates, now, self.algorithms.all)
    }

    fn check_name(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
    ) -> Result<(), Error> {
        let by_web_rules = ParsedCertificate::try_from(certificate).map(|parsed| verify_server_name(&parsed, name));
        // Nothing holds a common name against an authority's name constraints, so it counts only where there are none.
        let is_unconstrained = || !self.named_roots.iter().chain(intermediates).any(x509::may_constrain_names);
        match by_web_rules {
            Ok(Ok(())) => Ok(()),
            _ if !self.named_roots.is_empty() && is_unconstrained() && x509::bears_name(certificate, name) => Ok(()),
            Ok(Err(error)) => Err(error),
            Err(_) => Err(CertificateError::NotValidForName.into()),
        }
    }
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
        if self.verify >= Verification::Issuer {
            self.check_issuer(certificate, intermediates, name, now)?;
        }
        if self.verify == Verification::IssuerAndName {
            self.check_name(certificate, intermediates, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if ParsedCertificate::try_from(certificate).is_ok() {
            return verify_tls12_signature(message, certificate, signed, &self.algorithms);
        }
        let of_scheme = self.algorithms.mapping.iter().find(|(scheme, _)| *scheme == signed.scheme);
        let algorithms = of_scheme.map(|(_, algorithms)| *algorithms).unwrap_or_default();
        x509::check_signature(certificate, algorithms, message, signed.signature())?;
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if ParsedCertificate::try_from(certificate).is_ok() {
            return verify_tls13_signature(message, certificate, signed, &self.algorithms);
        }
        verify_tls13_signature_with_raw_key(message, &x509::public_key(certificate)?, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
