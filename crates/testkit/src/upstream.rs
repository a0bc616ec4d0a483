//! Passing HTTP requests on to a throwaway API server, one a connection, so that no answer need be
//! parsed.

use std::fs;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use serde_json::Value;

pub(crate) struct Request {
    pub method: String,
    pub path: String,
    /// The version of HTTP.
    pub protocol: String,
    pub headers: Vec<String>,
    pub body: Vec<u8>,
}

pub(crate) struct Upstream {
    /// Its kubeconfig.
    pub config: Value,
    address: String,
    tls: Arc<ClientConfig>,
}

impl Request {
    pub(crate) fn read(client: &TcpStream) -> io::Result<Self> {
        let mut reader = BufReader::new(client);
        let mut head =
            reader.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty());
        let (first, headers) = (head.next().unwrap_or_default(), head.collect::<Vec<_>>());
        let words: Vec<String> = first.split(' ').map(String::from).collect();
        let [method, path, protocol] = words.try_into().map_err(|_| io::ErrorKind::InvalidData)?;
        let length = |it: &String| it.to_lowercase().strip_prefix("content-length: ")?.parse().ok();
        let mut body = vec![0; headers.iter().find_map(length).unwrap_or(0)];
        reader.read_exact(&mut body)?;
        Ok(Self { method, path, protocol, headers, body })
    }
}

impl Upstream {
    /// The server of a JSON `kubeconfig`.
    pub(crate) fn of(kubeconfig: &Path) -> Self {
        let text = fs::read_to_string(kubeconfig).expect("a kubeconfig");
        let config: Value = serde_json::from_str(&text).expect("JSON");
        let cluster = &config["clusters"][0]["cluster"];
        let field = |key: &str| cluster[key].as_str().expect("a server and its certificate");
        let mut roots = RootCertStore::empty();
        let certificate = CertificateDer::from_pem_file(field("certificate-authority"));
        roots.add(certificate.expect("a certificate")).expect("a root");
        #[allow(deprecated, reason = "ring is the one provider in the build")]
        let tls =
            ClientConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()))
                .with_safe_default_protocol_versions()
                .expect("a version of TLS")
                .with_root_certificates(roots)
                .with_no_client_auth();
        let address = field("server").trim_start_matches("https://").into();
        Self { config, address, tls: Arc::new(tls) }
    }

    /// The answer to `request`, as it comes.
    pub(crate) fn send(&self, request: &Request) -> io::Result<impl Read + use<>> {
        let Request { method, path, protocol, headers, body } = request;
        let name = ServerName::try_from("127.0.0.1").expect("an address");
        let tls = ClientConnection::new(Arc::clone(&self.tls), name).map_err(io::Error::other)?;
        let mut server = StreamOwned::new(tls, TcpStream::connect(&self.address)?);
        let headers = headers.join("\r\n");
        let head = format!("{method} {path} {protocol}\r\n{headers}\r\nconnection: close\r\n\r\n");
        server.write_all(&[head.as_bytes(), body].concat()).map(|()| server)
    }
}
