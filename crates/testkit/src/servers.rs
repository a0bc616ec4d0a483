//! File, Helm, Git and OCI servers on loopback. Each stops when it is dropped.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::json;
use sha2::{Digest, Sha256};
use tempfile::TempDir;
use tiny_http::{Header, Request};

use crate::{folder, tool};

/// What a [`Server`] answers.
pub type Response = tiny_http::Response<Cursor<Vec<u8>>>;

/// A response with these headers.
pub fn response(status: u16, headers: &[(&str, &str)], body: impl Into<Vec<u8>>) -> Response {
    let mut response = Response::from_data(body).with_status_code(status);
    for (name, value) in headers {
        response.add_header(Header::from_bytes(*name, *value).expect("a valid header"));
    }
    response.with_chunked_threshold(usize::MAX)
}

/// An HTTP server on a free port.
pub struct Server {
    listener: Arc<tiny_http::Server>,
    requests: Arc<AtomicUsize>,
}

impl Server {
    /// Answers each request, one at a time, with `answer`.
    pub fn start(answer: impl Fn(&mut Request) -> Response + Send + 'static) -> Self {
        let listener = Arc::new(tiny_http::Server::http("127.0.0.1:0").expect("a free port"));
        let requests = Arc::new(AtomicUsize::new(0));
        let server = Self { listener: listener.clone(), requests: requests.clone() };
        thread::spawn(move || {
            for mut request in listener.incoming_requests() {
                requests.fetch_add(1, SeqCst);
                let response = answer(&mut request);
                // A client is free to hang up.
                _ = request.respond(response);
            }
        });
        server
    }

    /// Serves the files in `root`, as they are at each request.
    pub fn files(root: &Path) -> Self {
        let root = root.to_owned();
        Self::start(move |request| match fs::read(root.join(&path_and_query(request).0[1..])) {
            Ok(content) => response(200, &[], content),
            Err(_) => response(404, &[], ""),
        })
    }

    /// The host and port.
    pub fn address(&self) -> String {
        self.listener.server_addr().to_string()
    }

    /// The `http://` URL of a path.
    pub fn url(&self, path: &str) -> String {
        format!("http://{}/{path}", self.address())
    }

    /// How many requests have come.
    pub fn requests(&self) -> usize {
        self.requests.load(SeqCst)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.listener.unblock();
    }
}

/// A Helm repository with an index, at `server.url("")`.
pub struct HelmRepository {
    /// Serves the index and the packages.
    pub server: Server,
    root: TempDir,
}

impl HelmRepository {
    /// A repository with no charts.
    pub fn start() -> Self {
        let root = folder("");
        Self { server: Server::files(root.path()), root }
    }

    /// Packages and lists the chart in a fixture that has `Chart.yaml` at its root.
    pub fn publish(&self, chart: &str) {
        package(chart, self.root.path());
        run(tool("helm").args(["repo", "index"]).arg(self.root.path()));
    }
}

/// One Git repository, served by `git http-backend`. Its default branch is `main`.
pub struct GitRepository {
    /// Serves the repository under any name that ends in `.git`.
    pub server: Server,
    root: TempDir,
}

impl GitRepository {
    /// A repository with no commits.
    pub fn start() -> Self {
        let root = folder("");
        run(git(root.path()).args(["init", "--initial-branch=main"]));
        let path = root.path().to_owned();
        Self { server: Server::start(move |request| git_backend(&path, request)), root }
    }

    /// Where to clone it from.
    pub fn url(&self) -> String {
        self.server.url("team/repository.git")
    }

    /// Commits a fixture as the whole content of the current branch, and returns the hash.
    pub fn commit(&self, fixture: &str) -> String {
        let files = folder(fixture);
        run(git(self.root.path()).arg("--work-tree").arg(files.path()).args(["add", "--all"]));
        self.git(&["commit", "--allow-empty", "--message=Change"]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// Runs git in the repository, to make a tag or a branch, and returns what it printed.
    pub fn git(&self, arguments: &[&str]) -> String {
        run(git(self.root.path()).args(arguments)).trim().to_owned()
    }
}

fn git(repository: &Path) -> Command {
    let mut git = Command::new("git");
    git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    git.env("GIT_CONFIG_NOSYSTEM", "1").current_dir(repository);
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.test"]);
    git
}

fn git_backend(repository: &Path, request: &mut Request) -> Response {
    let mut input = tempfile::tempfile().expect("a temporary file");
    input.write_all(&body(request)).and_then(|()| input.rewind()).expect("a writable file");
    let (path, query) = path_and_query(request);
    let Some((_, service)) = path.split_once(".git/") else { return response(404, &[], "") };
    let mut backend = git(repository);
    backend.arg("http-backend").stdin(input).env("GIT_PROJECT_ROOT", repository).envs([
        ("GIT_HTTP_EXPORT_ALL", "1"),
        ("GIT_PROTOCOL", header(request, "Git-Protocol")),
        ("REQUEST_METHOD", request.method().as_str()),
        ("PATH_INFO", &format!("/.git/{service}")),
        ("QUERY_STRING", query),
        ("CONTENT_TYPE", header(request, "Content-Type")),
        ("HTTP_CONTENT_ENCODING", header(request, "Content-Encoding")),
    ]);
    let output = backend.output().expect("git runs").stdout;
    let end = output.windows(4).position(|bytes| bytes == b"\r\n\r\n").expect("CGI headers");
    let head = String::from_utf8_lossy(&output[..end]);
    let headers: Vec<_> = head.lines().filter_map(|line| line.split_once(": ")).collect();
    response(200, &headers, &output[end + 4..])
}

/// An OCI registry on plain HTTP. Like the public ones, it wants a token even from strangers, and
/// lists tags in pages.
pub struct Registry {
    /// Serves the distribution API.
    pub server: Server,
    store: Arc<Mutex<Store>>,
}

#[derive(Default)]
struct Store {
    /// By request path.
    content: BTreeMap<String, Vec<u8>>,
    uploads: Vec<Vec<u8>>,
    is_private: bool,
}

impl Registry {
    /// A registry with no repositories.
    pub fn start() -> Self {
        let store = Arc::<Mutex<Store>>::default();
        let shared = store.clone();
        let answer = move |request: &mut _| shared.lock().expect("no panic").answer(request);
        Self { server: Server::start(answer), store }
    }

    /// The `oci://` URL of a path.
    pub fn url(&self, path: &str) -> String {
        format!("oci://{}/{path}", self.server.address())
    }

    /// Pushes the chart in a fixture to `<prefix>/<its name>:<its version>`, with `helm push`.
    pub fn push_chart(&self, prefix: &str, chart: &str) {
        let packages = folder("");
        let package = package(chart, packages.path());
        run(tool("helm").args(["push", "--plain-http"]).arg(package).arg(self.url(prefix)));
    }

    /// Pushes a fixture to `path:tag` with `flux push artifact`, and returns the digest.
    pub fn push_manifests(&self, path_and_tag: &str, fixture: &str) -> String {
        let files = folder(fixture);
        let mut flux = tool("flux");
        flux.args(["push", "artifact", &self.url(path_and_tag), "--insecure-registry"]);
        flux.args(["--source=test", "--revision=test", "--output=json", "--path"]);
        let pushed = run(flux.arg(files.path()));
        let pushed: serde_json::Value = serde_json::from_str(&pushed).expect("JSON");
        pushed["digest"].as_str().expect("a digest").to_owned()
    }

    /// From now on, gives tokens only to `user` with the password `secret`.
    pub fn require_login(&self) {
        self.store.lock().expect("no panic").is_private = true;
    }
}

impl Store {
    fn answer(&mut self, request: &mut Request) -> Response {
        let body = body(request);
        let (path, query) = path_and_query(request);
        let authorization = header(request, "Authorization");
        if path == "/token" {
            let is_refused = self.is_private && authorization != "Basic dXNlcjpzZWNyZXQ=";
            return if is_refused { response(401, &[], "") } else { response(200, &[], TOKEN) };
        }
        if authorization != "Bearer granted" {
            let host = header(request, "Host");
            let challenge = format!(r#"Bearer realm="http://{host}/token",service="test""#);
            return response(401, &[("WWW-Authenticate", &challenge)], "");
        }
        match (request.method().as_str(), path.split_once("/blobs/uploads/")) {
            ("POST", Some(_)) => {
                let location = format!("{path}{}", self.uploads.len());
                self.uploads.push(body);
                response(202, &[("Location", &location)], "")
            }
            ("PATCH", Some((_, id))) => {
                self.upload(id).extend(body);
                response(202, &[("Location", path)], "")
            }
            ("PUT", Some((repository, id))) => {
                let blob = [std::mem::take(self.upload(id)), body].concat();
                self.content.insert(format!("{repository}/blobs/{}", digest(&blob)), blob);
                response(201, &[], "")
            }
            ("PUT", None) => {
                let (manifests, _) = path.rsplit_once('/').expect("a tag");
                self.content.insert(format!("{manifests}/{}", digest(&body)), body.clone());
                self.content.insert(path.to_owned(), body.clone());
                response(201, &[("Docker-Content-Digest", &digest(&body))], "")
            }
            _ if path.ends_with("/tags/list") => self.next_tag(path, query),
            _ => match self.content.get(path) {
                Some(content) => {
                    let kind = ("Content-Type", "application/vnd.oci.image.manifest.v1+json");
                    response(200, &[kind, ("Docker-Content-Digest", &digest(content))], &**content)
                }
                None => response(if path == "/v2/" { 200 } else { 404 }, &[], ""),
            },
        }
    }

    fn upload(&mut self, id: &str) -> &mut Vec<u8> {
        &mut self.uploads[id.parse::<usize>().expect("an upload that was started")]
    }

    fn next_tag(&self, path: &str, query: &str) -> Response {
        let prefix = path.replace("/tags/list", "/manifests/");
        let last = query.split('&').find_map(|pair| pair.strip_prefix("last=")).unwrap_or("");
        let mut tags = self.content.keys().filter_map(|path| path.strip_prefix(&prefix));
        let tag = tags.find(|tag| *tag > last && !tag.contains(':'));
        let link = tag.map(|tag| format!(r#"<{path}?last={tag}>; rel="next""#));
        let link = link.as_deref().map(|link| ("Link", link));
        response(200, link.as_slice(), json!({ "tags": tag.as_slice() }).to_string())
    }
}

const TOKEN: &str = r#"{"token": "granted"}"#;

/// The OCI digest of some content.
pub fn digest(content: &[u8]) -> String {
    format!("sha256:{}", hex::encode(Sha256::digest(content)))
}

fn package(chart: &str, destination: &Path) -> PathBuf {
    let chart = folder(chart);
    let said = run(tool("helm").arg("package").arg(chart.path()).arg("-d").arg(destination));
    said.trim().split_once(": ").expect("the package's path").1.into()
}

fn run(command: &mut Command) -> String {
    let output = command.output().expect("the tool runs");
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn path_and_query(request: &Request) -> (&str, &str) {
    request.url().split_once('?').unwrap_or((request.url(), ""))
}

fn header<'a>(request: &'a Request, name: &'static str) -> &'a str {
    let header = request.headers().iter().find(|header| header.field.equiv(name));
    header.map_or("", |header| header.value.as_str())
}

fn body(request: &mut Request) -> Vec<u8> {
    let mut body = Vec::new();
    request.as_reader().read_to_end(&mut body).expect("a whole request");
    body
}
