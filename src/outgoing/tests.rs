//! The guard, with a resolver of the test's own. Nothing but the test's own port on loopback is ever called.

use parking_lot::Mutex;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpListener,
};

use super::*;

const DEFAULT: &WorkspaceName = &WorkspaceName::DEFAULT;

/// Every name has the addresses that the list has at that moment.
fn with_answers(allows_private: bool, first: &[&str]) -> (Outgoing, Arc<Mutex<Vec<IpAddr>>>) {
    #[expect(deprecated, reason = "it is the provider that daybit is built with")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let answers = Arc::new(Mutex::new(Vec::from_iter(first.iter().map(|text| text.parse().unwrap()))));
    let known = answers.clone();
    (
        Outgoing {
            lookup: Arc::new(move |_| std::future::ready(Ok(known.lock().clone())).boxed()),
            ..Outgoing::new(allows_private)
        },
        answers,
    )
}

#[tokio::test]
async fn a_private_address_is_refused_however_it_is_written() {
    let (outgoing, _) = with_answers(false, &["203.0.113.7", "10.1.2.3"]);
    let private = "127.0.0.1 127.1 2130706433 0x7f.0.0.1 0.0.0.0 10.0.0.1 172.31.0.1 192.168.1.1 169.254.1.1 100.64.0.1 \
                   255.255.255.255 [::1] [::] [::ffff:127.0.0.1] [::10.0.0.1] [fe80::1] [fd00::1] [64:ff9b::10.0.0.1] \
                   [2002:7f00:1::] half-private.test";
    for host in private.split(' ') {
        let refusal = outgoing.check(DEFAULT, &format!("https://{host}/hook")).await.unwrap_err();
        assert_eq!(refusal.into_parts().1.cause, "private_url", "{host}");
    }
    for host in ["203.0.113.7", "172.32.0.1", "[2001:db8::1]", "[64:ff9b::203.0.113.7]"] {
        outgoing.check(DEFAULT, &format!("https://{host}/hook")).await.unwrap();
    }
    for url in ["file:///etc/passwd", "ftp://203.0.113.7/", "https://me:secret@203.0.113.7/", "hook", ""] {
        assert_eq!(outgoing.check(DEFAULT, url).await.unwrap_err().into_parts().1.cause, "bad_url", "{url}");
    }
}

#[tokio::test]
async fn a_name_that_turns_private_is_not_called_unless_the_flag_allows_it_for_default() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (port, calls) = (listener.local_addr().unwrap().port(), Arc::new(Mutex::new(0)));
    let counted = calls.clone();
    tokio::spawn(async move {
        while let Ok((mut stream, _)) = listener.accept().await {
            *counted.lock() += 1;
            stream.read_u8().await.unwrap();
            stream.write_all(b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n").await.unwrap();
            let _ = tokio::io::copy(&mut stream, &mut tokio::io::sink()).await;
        }
    });
    let chess: WorkspaceName = "chess".parse().unwrap();
    for (flag, workspace, is_allowed) in [(false, DEFAULT, false), (true, &chess, false), (true, DEFAULT, true)] {
        let (outgoing, answers) = with_answers(flag, &["203.0.113.7"]);
        outgoing.check(workspace, &format!("http://hook.test:{port}/")).await.unwrap();
        *answers.lock() = vec![Ipv4Addr::LOCALHOST.into()];
        for host in ["hook.test", "127.0.0.1"] {
            let call = async {
                outgoing
                    .request(workspace, Method::POST, &format!("http://{host}:{port}/"))?
                    .send()
                    .await
                    .map_err(|error| describe(&error))
            };
            assert_eq!(call.await.err(), (!is_allowed).then(|| PRIVATE.to_string()), "{host} for {workspace}");
        }
        assert_eq!(*calls.lock(), if is_allowed { 2 } else { 0 });
    }
}
