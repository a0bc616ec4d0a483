//! Taking a throwaway control plane back to how it began, which costs less than starting another.
//!
//! It writes to etcd, so that no finalizer or webhook has a say. The API server follows by its watches.

use std::collections::BTreeMap;
use std::io::Write;
use std::net::{Ipv4Addr, TcpStream};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::eventually;
use crate::upstream::{Upstream, success};

/// The most that etcd takes in one transaction.
const BATCH: usize = 128;

/// Values by their keys. The values stay in base64.
type Contents = BTreeMap<String, Value>;

/// All that a control plane stored at one moment.
pub struct Checkpoint {
    etcd_port: u16,
    server: Upstream,
    contents: Contents,
    groups: Value,
}

impl Checkpoint {
    /// The state of a control plane that has just started.
    pub fn take(kubeconfig: &Path, etcd_port: u16) -> Self {
        let server = Upstream::of(kubeconfig);
        // The API server writes this only after it is ready.
        eventually("its own Service", || {
            server.get("/api/v1/namespaces/default/services/kubernetes")
        });
        let mut contents = contents(etcd_port);
        // A controller manager shows that it is at work by making these.
        contents.retain(|key, _| !key.starts_with("/registry/serviceaccounts/"));
        let groups = server.get("/apis").expect("the groups");
        Self { etcd_port, server, contents, groups }
    }

    /// Goes back. The controller manager must be down, or it would undo some of that.
    pub fn restore(&self) {
        // The API server may still be writing on behalf of what is being deleted.
        eventually("the return to the checkpoint", || {
            let changes = self.changes_from(&contents(self.etcd_port));
            for batch in changes.chunks(BATCH) {
                call(self.etcd_port, "txn", &json!({"success": batch}));
            }
            (changes.is_empty() && self.server.get("/apis")? == self.groups).then_some(())
        });
    }

    fn changes_from(&self, now: &Contents) -> Vec<Value> {
        let added = now.keys().filter(|key| !self.contents.contains_key(*key));
        let altered = self.contents.iter().filter(|(key, value)| now.get(*key) != Some(value));
        let delete = |key: &String| json!({"requestDeleteRange": {"key": encoded(key)}});
        let put = |(key, value): (&String, _)| json!({"requestPut": {"key": encoded(key), "value": value}});
        added.map(delete).chain(altered.map(put)).collect()
    }
}

fn contents(etcd_port: u16) -> Contents {
    // `0` follows `/`.
    let range = json!({"key": encoded("/registry/"), "range_end": encoded("/registry0")});
    let entry = |entry: &Value| {
        let key = BASE64_STANDARD.decode(entry["key"].as_str()?).ok()?;
        Some((String::from_utf8(key).ok()?, entry["value"].clone()))
    };
    let answer = call(etcd_port, "range", &range);
    answer["kvs"].as_array().and_then(|all| all.iter().map(entry).collect()).expect("keys")
}

fn call(etcd_port: u16, method: &str, body: &Value) -> Value {
    let mut etcd = TcpStream::connect((Ipv4Addr::LOCALHOST, etcd_port)).expect("etcd");
    let body = body.to_string();
    let head = format!(
        "POST /v3/kv/{method} HTTP/1.0\r\nhost: 127.0.0.1\r\ncontent-length: {}",
        body.len()
    );
    etcd.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).expect("a request to etcd");
    success(etcd).expect("an answer from etcd")
}

fn encoded(text: &str) -> String {
    BASE64_STANDARD.encode(text)
}
