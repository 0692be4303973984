//! Pairs up the lists in `host`, `hostaddr` and `port`.

use std::{fmt, net::IpAddr, path::Path};

use super::{malformed, parameters::Parameters};
use crate::store::Result;

const DEFAULT_PORT: u16 = 5432;

/// libpq's default is chosen when it is built. Linux distributions choose the first of these, and others the second.
pub fn default_socket_folder() -> &'static str {
    if Path::new("/var/run/postgresql").is_dir() { "/var/run/postgresql" } else { "/tmp" }
}

pub struct Host {
    /// The name that a certificate must bear, or the folder of a socket.
    pub name: String,
    /// If it is given, the name is not looked up.
    pub address: Option<IpAddr>,
    pub port: u16,
}

impl Host {
    pub fn is_socket(&self) -> bool {
        self.name.starts_with('/')
    }
}

impl fmt::Display for Host {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}", self.name, self.port)
    }
}

pub fn read(parameters: &Parameters) -> Result<Vec<Host>> {
    let (names, addresses, ports) = (parameters.list("host")?, parameters.list("hostaddr")?, parameters.list("port")?);
    let count = names.len().max(addresses.len()).max(1);
    if ![0, count].contains(&names.len())
        || ![0, count].contains(&addresses.len())
        || ![0, 1, count].contains(&ports.len())
    {
        return Err(malformed("the numbers of its hosts, addresses and ports differ"));
    }
    let host = |index: usize| {
        let address = addresses.get(index).filter(|text| !text.is_empty()).map(|text| text.parse::<IpAddr>());
        let address = address.transpose().map_err(|_| parameters.refuse("hostaddr", "is not an IP address"))?;
        let port = ports.get(index).or(ports.first()).filter(|text| !text.is_empty()).map(|text| text.parse());
        let port = port.transpose().map_err(|_| parameters.refuse("port", "is not a number up to 65535"))?;
        let name = match (names.get(index).copied().unwrap_or_default(), address) {
            // An address always means TCP, so it takes the place of a socket's folder too.
            (name, Some(address)) if name.is_empty() || name.starts_with('/') => address.to_string(),
            ("", None) => default_socket_folder().into(),
            (name, None) if name.starts_with('@') => {
                return Err(parameters.refuse("host", "names an abstract socket, which daybit cannot use"));
            }
            (name, _) => name.into(),
        };
        Ok(Host { name, address, port: port.unwrap_or(DEFAULT_PORT) })
    };
    (0..count).map(host).collect()
}
