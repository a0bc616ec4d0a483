//! A stand-in for kcp: a real API server for each workspace, behind kcp's paths.
//!
//! kcp's kinds are CRDs there, and a small controller acts on them. It has none of kcp's admission
//! or authorization, and knows no type's ancestors.

mod controller;
mod workspace;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, thread};

use serde_json::json;
use tempfile::TempDir;

use self::controller::Controller;
use self::workspace::Workspace;
use crate::upstream::Request;

const PAUSE: Duration = Duration::from_millis(200);

/// Its servers end when it is dropped.
pub struct KcpStandIn {
    folder: TempDir,
    is_over: Arc<AtomicBool>,
    controller: Option<thread::JoinHandle<()>>,
}

/// The workspaces by their paths.
#[derive(Clone, Default)]
struct Workspaces(Arc<Mutex<BTreeMap<String, Arc<Workspace>>>>);

impl KcpStandIn {
    /// `start_server` gives the JSON kubeconfig of an empty API server, and what keeps that alive.
    pub fn start<S: Send + 'static>(start_server: fn() -> (PathBuf, S)) -> Self {
        let workspaces = Workspaces::default();
        let mut controller = Controller::new(workspaces.clone(), start_server);
        let is_over = Arc::new(AtomicBool::new(false));
        let stop = Arc::clone(&is_over);
        let controller = thread::spawn(move || {
            while !stop.load(Ordering::SeqCst) {
                controller.reconcile();
                thread::sleep(PAUSE);
            }
        });

        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
        let server = format!("http://{}/clusters/root", listener.local_addr().expect("an address"));
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let workspaces = workspaces.clone();
                thread::spawn(move || workspaces.serve(client));
            }
        });
        let name = "kcp-stand-in";
        let config = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": name,
            "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
            "clusters": [{"name": name, "cluster": {"server": server}}],
            "users": [{"name": name, "user": {}}],
        });
        let stand_in = Self { folder: crate::folder(""), is_over, controller: Some(controller) };
        fs::write(stand_in.kubeconfig(), config.to_string()).expect("a writable file");
        stand_in
    }

    /// A kubeconfig for the workspace `root`.
    pub fn kubeconfig(&self) -> PathBuf {
        self.folder.path().join("kubeconfig")
    }
}

impl Drop for KcpStandIn {
    fn drop(&mut self) {
        self.is_over.store(true, Ordering::SeqCst);
        _ = self.controller.take().map(thread::JoinHandle::join);
    }
}

impl Workspaces {
    fn all(&self) -> BTreeMap<String, Arc<Workspace>> {
        self.0.lock().expect("no panic").clone()
    }

    fn add(&self, path: &str, workspace: Workspace) {
        self.0.lock().expect("no panic").insert(path.into(), Arc::new(workspace));
    }

    fn serve(&self, mut client: TcpStream) -> io::Result<()> {
        let request = Request::read(&client)?;
        let route = request.path.strip_prefix("/clusters/").and_then(|it| it.split_once('/'));
        match route.and_then(|(path, rest)| Some((self.all().remove(path)?, format!("/{rest}")))) {
            Some((workspace, path)) => {
                io::copy(&mut workspace.send(Request { path, ..request })?, &mut client).map(drop)
            }
            None => {
                let status = json!({"kind": "Status", "code": 403, "message": "workspace access not permitted"});
                write!(client, "HTTP/1.1 403 Forbidden\r\nconnection: close\r\n\r\n{status}")
            }
        }
    }
}
