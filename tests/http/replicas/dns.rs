//! A name server on loopback that gives every name both loopback addresses, as a network with IPv6 does for a container.

use std::net::{Ipv4Addr, Ipv6Addr};

use tokio::{
    net::UdpSocket,
    runtime::{Builder, Runtime},
};

const HEADER_BYTES: usize = 12;
const TYPE_AAAA: [u8; 2] = [0, 28];

pub struct NameServer {
    pub port: u16,
    _runtime: Runtime,
}

impl NameServer {
    pub fn start() -> NameServer {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let socket = runtime.block_on(UdpSocket::bind("127.0.0.1:0")).unwrap();
        let port = socket.local_addr().unwrap().port();
        runtime.spawn(async move {
            let mut query = [0; 512];
            while let Ok((length, asker)) = socket.recv_from(&mut query).await {
                let _ = socket.send_to(&answer(&query[..length]), asker).await;
            }
        });
        NameServer { port, _runtime: runtime }
    }
}

fn answer(query: &[u8]) -> Vec<u8> {
    // A question is a name that ends in a zero, then two bytes each for its type and its class.
    let name_bytes = query[HEADER_BYTES..].iter().position(|byte| *byte == 0).unwrap() + 1;
    let question = &query[HEADER_BYTES..][..name_bytes + 4];
    let address = match question[name_bytes..].starts_with(&TYPE_AAAA) {
        true => Ipv6Addr::LOCALHOST.octets().to_vec(),
        false => Ipv4Addr::LOCALHOST.octets().to_vec(),
    };
    let (id, success, one_question_and_one_answer) = (&query[..2], [0x81, 0x80], [0, 1, 0, 1, 0, 0, 0, 0]);
    let (lifetime_seconds, length) = (60u32.to_be_bytes(), (address.len() as u16).to_be_bytes());
    // The answer begins by repeating the question.
    [id, &success, &one_question_and_one_answer, question, question, &lifetime_seconds, &length, &address].concat()
}
