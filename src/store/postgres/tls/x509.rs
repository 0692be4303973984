//! Checks the certificates that PostgreSQL's manual makes and rustls refuses: those of version 1, those that are marked
//! as an authority, and those whose only name is their common name. What is not understood here is refused.

use rustls::{
    CertificateError, Error,
    pki_types::{CertificateDer, ServerName, SignatureVerificationAlgorithm, SubjectPublicKeyInfoDer, UnixTime},
};
use x509_cert::{
    Certificate, Version,
    der::{
        Decode, Encode, EncodeValue,
        oid::{
            AssociatedOid,
            db::{rfc4519::COMMON_NAME, rfc5280::ID_KP_SERVER_AUTH},
        },
    },
    ext::pkix::{BasicConstraints, ExtendedKeyUsage, KeyUsage, NameConstraints, SubjectAltName, name::GeneralName},
    spki::AlgorithmIdentifierOwned,
};

/// The most authorities that may stand between the server's certificate and a root.
const MAX_INTERMEDIATES: u8 = 6;

type Algorithms<'a> = &'a [&'static dyn SignatureVerificationAlgorithm];

fn parse(der: &CertificateDer) -> Result<Certificate, CertificateError> {
    Certificate::from_der(der).map_err(|_| CertificateError::BadEncoding)
}

fn extension<'a, T: Decode<'a> + AssociatedOid>(certificate: &'a Certificate) -> Result<Option<T>, CertificateError> {
    let found = certificate.tbs_certificate.get::<T>().map_err(|_| CertificateError::BadEncoding)?;
    Ok(found.map(|(_is_critical, value)| value))
}

pub fn public_key(der: &CertificateDer) -> Result<SubjectPublicKeyInfoDer<'static>, CertificateError> {
    let key = parse(der)?.tbs_certificate.subject_public_key_info;
    key.to_der().map(Into::into).map_err(|_| CertificateError::BadEncoding)
}

pub fn is_version_1_or_authority(der: &CertificateDer) -> bool {
    parse(der).is_ok_and(|certificate| {
        certificate.tbs_certificate.version == Version::V1
            || matches!(extension(&certificate), Ok(Some(BasicConstraints { ca: true, .. })))
    })
}

/// True also if the certificate cannot be read.
pub fn may_constrain_names(der: &CertificateDer) -> bool {
    !parse(der).is_ok_and(|certificate| matches!(extension::<NameConstraints>(&certificate), Ok(None)))
}

/// Succeeds if the certificate is one of `roots`, or leads to one through `intermediates`.
pub fn check_chain(
    certificate: &CertificateDer,
    intermediates: &[CertificateDer],
    roots: &[CertificateDer],
    now: UnixTime,
    algorithms: Algorithms,
) -> Result<(), Error> {
    let mut subject = parse(certificate)?;
    check_usable(&subject, now)?;
    if roots.iter().any(|root| root == certificate) {
        return Ok(());
    }
    for intermediates_below in 0..=MAX_INTERMEDIATES {
        let issuer_among = |candidates: &[CertificateDer], are_roots: bool| {
            candidates.iter().filter_map(|der| parse(der).ok()).find(|issuer| {
                issuer.tbs_certificate.subject == subject.tbs_certificate.issuer
                    && check_usable(issuer, now).is_ok()
                    && may_issue(issuer, are_roots, intermediates_below)
                    && has_signed(issuer, &subject, algorithms)
            })
        };
        if issuer_among(roots, true).is_some() {
            return Ok(());
        }
        subject = issuer_among(intermediates, false).ok_or(CertificateError::UnknownIssuer)?;
    }
    Err(CertificateError::UnknownIssuer.into())
}

/// What must hold of every certificate in a server's chain.
fn check_usable(certificate: &Certificate, now: UnixTime) -> Result<(), CertificateError> {
    let contents = &certificate.tbs_certificate;
    if now.as_secs() < contents.validity.not_before.to_unix_duration().as_secs() {
        return Err(CertificateError::NotValidYet);
    }
    if now.as_secs() > contents.validity.not_after.to_unix_duration().as_secs() {
        return Err(CertificateError::Expired);
    }
    let understood = [BasicConstraints::OID, KeyUsage::OID, ExtendedKeyUsage::OID, SubjectAltName::OID];
    let mut extensions = contents.extensions.iter().flatten();
    // Name constraints bind whether or not they are marked as critical.
    if extensions.any(|one| (one.critical && !understood.contains(&one.extn_id)) || one.extn_id == NameConstraints::OID)
    {
        return Err(CertificateError::UnhandledCriticalExtension);
    }
    match extension::<ExtendedKeyUsage>(certificate)? {
        Some(purposes) if !purposes.0.contains(&ID_KP_SERVER_AUTH) => Err(CertificateError::InvalidPurpose),
        _ => Ok(()),
    }
}

fn may_issue(issuer: &Certificate, is_root: bool, intermediates_below: u8) -> bool {
    let is_authority = match extension::<BasicConstraints>(issuer) {
        Ok(Some(limits)) => limits.ca && limits.path_len_constraint.is_none_or(|most| intermediates_below <= most),
        // Version 1 cannot say that it is an authority, so only the operator's naming it makes it one.
        Ok(None) => is_root && issuer.tbs_certificate.version == Version::V1,
        Err(_) => false,
    };
    is_authority && extension::<KeyUsage>(issuer).is_ok_and(|usage| usage.is_none_or(|usage| usage.key_cert_sign()))
}

fn has_signed(issuer: &Certificate, subject: &Certificate, algorithms: Algorithms) -> bool {
    let (Ok(message), Some(signature)) = (subject.tbs_certificate.to_der(), subject.signature.as_bytes()) else {
        return false;
    };
    algorithms.iter().any(|algorithm| {
        is_same_algorithm(&subject.signature_algorithm, &algorithm.signature_alg_id())
            && verifies(issuer, *algorithm, &message, signature)
    })
}

/// Succeeds if the certificate's key made `signature`, by one of `algorithms`.
pub fn check_signature(
    signer: &CertificateDer,
    algorithms: Algorithms,
    message: &[u8],
    signature: &[u8],
) -> Result<(), CertificateError> {
    let signer = parse(signer)?;
    let is_valid = algorithms.iter().any(|algorithm| verifies(&signer, *algorithm, message, signature));
    if is_valid { Ok(()) } else { Err(CertificateError::BadSignature) }
}

fn verifies(
    signer: &Certificate,
    algorithm: &dyn SignatureVerificationAlgorithm,
    message: &[u8],
    signature: &[u8],
) -> bool {
    let key = &signer.tbs_certificate.subject_public_key_info;
    is_same_algorithm(&key.algorithm, &algorithm.public_key_alg_id())
        && key
            .subject_public_key
            .as_bytes()
            .is_some_and(|key| algorithm.verify_signature(key, message, signature).is_ok())
}

/// rustls identifies an algorithm by its encoding, without the outer tag and length.
fn is_same_algorithm(algorithm: &AlgorithmIdentifierOwned, identifier: &[u8]) -> bool {
    let mut encoded = Vec::new();
    algorithm.encode_value(&mut encoded).is_ok() && encoded == identifier
}

/// libpq's rule: the common name counts unless there is an alternative name of the host's kind, DNS name or address.
pub fn bears_name(der: &CertificateDer, host: &ServerName) -> bool {
    let Ok(certificate) = parse(der) else { return false };
    let Ok(alternatives) = extension::<SubjectAltName>(&certificate) else { return false };
    let alternatives = alternatives.map(|names| names.0).unwrap_or_default();
    let is_address = matches!(host, ServerName::IpAddress(_));
    let fits = |pattern: &[u8]| {
        let host = host.to_str();
        match (pattern.strip_prefix(b"*."), host.split_once('.')) {
            (Some(domain), Some((_, rest))) if !is_address => domain.eq_ignore_ascii_case(rest.as_bytes()),
            _ => pattern.eq_ignore_ascii_case(host.as_bytes()),
        }
    };
    if alternatives.iter().any(|name| matches!(name, GeneralName::DnsName(name) if fits(name.as_bytes()))) {
        return true;
    }
    let is_of_hosts_kind = |name: &GeneralName| match name {
        GeneralName::DnsName(_) => !is_address,
        GeneralName::IpAddress(_) => is_address,
        _ => false,
    };
    let mut attributes = certificate.tbs_certificate.subject.0.iter().flat_map(|part| part.0.iter());
    let common_name = attributes.find(|attribute| attribute.oid == COMMON_NAME);
    !alternatives.iter().any(is_of_hosts_kind) && common_name.is_some_and(|name| fits(name.value.value()))
}
