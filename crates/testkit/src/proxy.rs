//! A loopback proxy in front of a real API server, which misbehaves on demand.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use serde_json::Value;
use tempfile::TempDir;

/// What to do with one request.
pub enum Treatment {
    /// Pass it on.
    Forward,
    /// Answer with this status, and do not pass it on.
    Refuse(u16),
    /// Hang up, and do not pass it on.
    Drop,
    /// Pass it on, call this once the server has acted, and hang up in place of the answer.
    LoseAnswer(Box<dyn FnOnce()>),
}

type Policy = dyn Fn(&str) -> Treatment + Send + Sync;

/// It serves until the process ends.
pub struct Proxy {
    folder: TempDir,
    requests: Arc<Mutex<Vec<String>>>,
}

struct Upstream {
    address: String,
    tls: Arc<ClientConfig>,
}

impl Proxy {
    /// A proxy for the server of a JSON `kubeconfig`. `policy` is given each request's method and path.
    pub fn start(
        kubeconfig: &Path,
        policy: impl Fn(&str) -> Treatment + Send + Sync + 'static,
    ) -> Self {
        let text = fs::read_to_string(kubeconfig).expect("a kubeconfig");
        let mut config: Value = serde_json::from_str(&text).expect("JSON");
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
        let cluster = &mut config["clusters"][0]["cluster"];
        let upstream = Arc::new(Upstream::of(cluster));
        *cluster = serde_json::json!({"server": format!("http://{}", listener.local_addr().expect("an address"))});
        let proxy = Self { folder: crate::folder(""), requests: Arc::default() };
        fs::write(proxy.kubeconfig(), config.to_string()).expect("a writable file");

        let requests = Arc::clone(&proxy.requests);
        let policy: Arc<Policy> = Arc::new(move |request: &str| {
            requests.lock().expect("no panic").push(request.into());
            policy(request)
        });
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let (upstream, policy) = (Arc::clone(&upstream), Arc::clone(&policy));
                thread::spawn(move || upstream.serve(client, &*policy));
            }
        });
        proxy
    }

    /// A kubeconfig that leads through the proxy.
    pub fn kubeconfig(&self) -> PathBuf {
        self.folder.path().join("kubeconfig")
    }

    /// The method and path of each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().expect("no panic").clone()
    }
}

impl Upstream {
    #[allow(deprecated, reason = "ring is the one provider in the build")]
    fn of(cluster: &Value) -> Self {
        let field = |key: &str| cluster[key].as_str().expect("a server and its certificate");
        let mut roots = RootCertStore::empty();
        let certificate = CertificateDer::from_pem_file(field("certificate-authority"));
        roots.add(certificate.expect("a certificate")).expect("a root");
        let tls =
            ClientConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()))
                .with_safe_default_protocol_versions()
                .expect("a version of TLS")
                .with_root_certificates(roots)
                .with_no_client_auth();
        Self { address: field("server").trim_start_matches("https://").into(), tls: Arc::new(tls) }
    }

    /// One request a connection, so that no answer need be parsed.
    fn serve(&self, mut client: TcpStream, policy: &Policy) -> io::Result<()> {
        let mut reader = BufReader::new(client.try_clone()?);
        let head: Vec<String> =
            reader.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
        let length = head.iter().find_map(|it| it.strip_prefix("content-length: ")?.parse().ok());
        let mut body = vec![0; length.unwrap_or(0)];
        reader.read_exact(&mut body)?;
        let Some((request, _)) = head.first().and_then(|it| it.rsplit_once(' ')) else {
            return Ok(());
        };

        let forward = || {
            let name = ServerName::try_from("127.0.0.1").expect("an address");
            let tls =
                ClientConnection::new(Arc::clone(&self.tls), name).map_err(io::Error::other)?;
            let mut server = StreamOwned::new(tls, TcpStream::connect(&self.address)?);
            write!(server, "{}\r\nconnection: close\r\n\r\n", head.join("\r\n"))?;
            server.write_all(&body).map(|()| server)
        };
        match policy(request) {
            Treatment::Forward => io::copy(&mut forward()?, &mut client).map(drop),
            Treatment::Refuse(status) => {
                let pause = if status == 429 { "retry-after: 1\r\n" } else { "" };
                write!(
                    client,
                    "HTTP/1.1 {status} No\r\n{pause}connection: close\r\ncontent-length: 2\r\n\r\nno"
                )
            }
            Treatment::Drop => Ok(()),
            Treatment::LoseAnswer(then) => forward()?.read_exact(&mut [0]).map(|()| then()),
        }
    }
}
