//! Tells which account of this machine has made a connection.
//!
//! A service with no key is as private as its database file. That also keeps out a proxy that leaves no mark in its
//! requests, since proxies run under accounts of their own.

use tokio::net::TcpStream;

/// True if a program on this machine made the connection, under another account than the service's or root.
/// Only Linux tells that.
pub fn is_from_another_account(stream: &TcpStream) -> bool {
    let own = rustix::process::geteuid().as_raw();
    owner_of_peer(stream).is_some_and(|owner| ![Owner::User(own), Owner::User(0)].contains(&owner))
}

#[derive(Debug, PartialEq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
enum Owner {
    User(u32),
    /// The program has closed its socket, and the system no longer knows whose it was.
    Gone,
}

#[cfg(not(target_os = "linux"))]
fn owner_of_peer(_: &TcpStream) -> Option<Owner> {
    None
}

/// Asks the kernel for the socket at the other end, as `ss` does.
#[cfg(target_os = "linux")]
fn owner_of_peer(stream: &TcpStream) -> Option<Owner> {
    use netlink_packet_core::{NLM_F_REQUEST, NetlinkHeader, NetlinkMessage, NetlinkPayload};
    use netlink_packet_sock_diag::{
        SockDiagMessage,
        constants::{AF_INET, AF_INET6, IPPROTO_TCP},
        inet::{ExtensionFlags, InetRequest, SocketId, StateFlags},
    };
    use netlink_sys::{Socket, SocketAddr, protocols::NETLINK_SOCK_DIAG};
    const ANY_COOKIE: [u8; 8] = [0xff; 8];

    let (peer, own) = (stream.peer_addr().ok()?, stream.local_addr().ok()?);
    let socket_id = SocketId {
        source_address: peer.ip().to_canonical(),
        source_port: peer.port(),
        destination_address: own.ip().to_canonical(),
        destination_port: own.port(),
        interface_id: 0,
        cookie: ANY_COOKIE,
    };
    let family = if socket_id.source_address.is_ipv4() { AF_INET } else { AF_INET6 };
    let (extensions, states) = (ExtensionFlags::empty(), StateFlags::all());
    let request = InetRequest { family, protocol: IPPROTO_TCP, extensions, states, socket_id };
    let mut header = NetlinkHeader::default();
    header.flags = NLM_F_REQUEST;
    let mut message = NetlinkMessage::new(header, SockDiagMessage::InetRequest(request).into());
    message.finalize();
    let mut bytes = vec![0; message.buffer_len()];
    message.serialize(&mut bytes);

    // The kernel has answered by the time that the request is sent, so nothing waits.
    let kernel = Socket::new(NETLINK_SOCK_DIAG).ok()?;
    kernel.send_to(&bytes, &SocketAddr::new(0, 0), 0).ok()?;
    let (reply, _) = kernel.recv_from_full().ok()?;
    match NetlinkMessage::<SockDiagMessage>::deserialize(&reply).ok()?.payload {
        NetlinkPayload::InnerMessage(SockDiagMessage::InetResponse(found)) => {
            Some(if found.header.inode == 0 { Owner::Gone } else { Owner::User(found.header.uid) })
        }
        _ => None,
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use tokio::net::TcpListener;

    use super::*;

    #[tokio::test]
    async fn a_connection_is_its_makers_until_they_close_it() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let (accepted, _) = listener.accept().await.unwrap();
        assert_eq!(owner_of_peer(&accepted), Some(Owner::User(rustix::process::geteuid().as_raw())));
        assert!(!is_from_another_account(&accepted));

        drop(client);
        assert!(is_from_another_account(&accepted), "a stranger could send a request, and close at once");
    }
}
