//! A loopback proxy in front of a real API server, which misbehaves on demand.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use tempfile::TempDir;

use crate::upstream::{Request, Upstream};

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

impl Proxy {
    /// A proxy for the server of a JSON `kubeconfig`. `policy` is given each request's method and path.
    pub fn start(
        kubeconfig: &Path,
        policy: impl Fn(&str) -> Treatment + Send + Sync + 'static,
    ) -> Self {
        let upstream = Arc::new(Upstream::of(kubeconfig));
        let mut config = upstream.config.clone();
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
        let server = format!("http://{}", listener.local_addr().expect("an address"));
        config["clusters"][0]["cluster"] = serde_json::json!({"server": server});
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
                thread::spawn(move || serve(&upstream, client, &*policy));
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

fn serve(upstream: &Upstream, mut client: TcpStream, policy: &Policy) -> io::Result<()> {
    let request = Request::read(&client)?;
    match policy(&format!("{} {}", request.method, request.path)) {
        Treatment::Forward => io::copy(&mut upstream.send(&request)?, &mut client).map(drop),
        Treatment::Refuse(status) => {
            let pause = if status == 429 { "retry-after: 1\r\n" } else { "" };
            write!(
                client,
                "HTTP/1.1 {status} No\r\n{pause}connection: close\r\ncontent-length: 2\r\n\r\nno"
            )
        }
        Treatment::Drop => Ok(()),
        Treatment::LoseAnswer(then) => {
            upstream.send(&request)?.read_exact(&mut [0]).map(|()| then())
        }
    }
}
