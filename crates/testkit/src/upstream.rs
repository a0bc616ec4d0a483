//! HTTP requests to a throwaway API server, one a connection, so that an answer ends where that does.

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

    pub(crate) fn send_as_administrator(
        &self,
        mut request: Request,
    ) -> io::Result<impl Read + use<>> {
        let token = self.config["users"][0]["user"]["token"].as_str().expect("a token");
        request.headers.push(format!("authorization: Bearer {token}"));
        self.send(&request)
    }

    pub(crate) fn get(&self, path: &str) -> Option<Value> {
        self.call("GET", path, "application/json", String::new())
    }

    /// The answer to the administrator, if it is a success.
    pub(crate) fn call(
        &self,
        method: &str,
        path: &str,
        media: &str,
        body: String,
    ) -> Option<Value> {
        let request = Request {
            method: method.into(),
            path: path.into(),
            // Its answers do not come in chunks.
            protocol: "HTTP/1.0".into(),
            headers: vec![
                format!("content-type: {media}"),
                format!("content-length: {}", body.len()),
            ],
            body: body.into(),
        };
        success(self.send_as_administrator(request).ok()?)
    }
}

/// The JSON of an answer in HTTP/1.0, if it is a success.
pub(crate) fn success(mut answer: impl Read) -> Option<Value> {
    let mut bytes = Vec::new();
    // The server may hang up without TLS's goodbye. An answer that is cut short is no JSON.
    _ = answer.read_to_end(&mut bytes);
    let (head, body) = str::from_utf8(&bytes).ok()?.split_once("\r\n\r\n")?;
    serde_json::from_str(body).ok().filter(|_| head.starts_with("HTTP/1.0 2"))
}
