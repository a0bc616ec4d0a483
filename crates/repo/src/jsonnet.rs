//! Jsonnet can loop for ever, and so runs in a process of its own with limits on time and memory.
//!
//! That process is [`Options::program`](crate::Options::program), which must call [`serve`] if it is
//! started with [`WORKER`]. It opens no file, but asks for each that it imports.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use groundup_manifest::{Error, Node, Origin, Tree};
use groundup_template::{Failure, Jsonnet, jsonnet_output};
use rustc_hash::FxHashMap;
use rustix::process::{Resource, Rlimit, setrlimit};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Repository;

/// The one argument that the worker is started with.
pub const WORKER: &str = "__jsonnet";
const TIME_LIMIT: Duration = Duration::from_secs(20);
const MEMORY_LIMIT: u64 = 512 << 20;
const STACK: usize = 64 << 20;

type Output = Result<Vec<Node>, Failure>;

/// The evaluations of this run. Trees are told apart by address, so each is kept alive.
#[derive(Default)]
struct Outputs(Mutex<FxHashMap<(usize, Jsonnet), Evaluated>>);

struct Evaluated {
    _tree: Arc<Tree>,
    output: Output,
}

/// What the worker says, one to a line.
#[derive(Serialize, Deserialize)]
enum Message {
    Read(String),
    Json(String),
    Failed { is_invalid: bool, file: String, line: u32, message: String },
}

/// The values that a file of `tree` evaluates to. With no program to start, there are no limits.
pub fn evaluate(repository: &Repository, tree: &Arc<Tree>, jsonnet: &Jsonnet) -> Output {
    let (outputs, key) =
        (repository.memo::<Outputs>(), (Arc::as_ptr(tree).addr(), jsonnet.clone()));
    let lock = || outputs.0.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = lock().get(&key) {
        return known.output.clone();
    }
    let read = &mut |name: &str| Some(tree.file(name)?.text().ok()?.to_owned());
    let json = match &repository.options.program {
        program if program.as_os_str().is_empty() => jsonnet.evaluate(read),
        program => in_a_worker(program, jsonnet, read),
    };
    // A tree may be a part of the repository, whose origins name its files otherwise.
    let placed = |error: Error| match error.origin.file().and_then(|name| tree.file(name)) {
        Some(file) => Error::new(&file.origin().at_line(error.origin.line()), error.message),
        None => error,
    };
    let json = json.map_err(|failure| match failure {
        Failure::Invalid(error) => Failure::Invalid(placed(error)),
        Failure::Unsupported(error) => Failure::Unsupported(placed(error)),
    });
    let file = tree.file(&jsonnet.file);
    let output = json.and_then(|json| file.map_or(Ok(Vec::new()), |it| jsonnet_output(&json, it)));
    lock().insert(key, Evaluated { _tree: tree.clone(), output: output.clone() });
    output
}

fn in_a_worker(
    program: &Path,
    jsonnet: &Jsonnet,
    read: &mut dyn FnMut(&str) -> Option<String>,
) -> Result<String, Failure> {
    let mut worker = Command::new(program)
        .arg(WORKER)
        // The allocator would reserve more than the limit before that is set, and leave no stack.
        .env("MIMALLOC_ARENA_RESERVE", "32MiB")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .map_err(|cause| {
            let message = format!("the evaluator of Jsonnet does not start: {cause}");
            Failure::Unsupported(Error::new(&Origin::new(jsonnet.file.as_str(), 1), message))
        })?;
    let answer = converse(&mut worker, jsonnet, read);
    _ = worker.kill();
    _ = worker.wait();
    answer.unwrap_or_else(|| Err(jsonnet.too_large()))
}

/// `None` if the worker ends without an answer, as it does at a limit.
fn converse(
    worker: &mut Child,
    jsonnet: &Jsonnet,
    read: &mut dyn FnMut(&str) -> Option<String>,
) -> Option<Result<String, Failure>> {
    let (mut input, mut output) = (worker.stdin.take()?, BufReader::new(worker.stdout.take()?));
    send(&mut input, jsonnet).ok()?;
    loop {
        match receive(&mut output).ok()? {
            Message::Read(name) => send(&mut input, &read(&name)).ok()?,
            Message::Json(json) => return Some(Ok(json)),
            Message::Failed { is_invalid, file, line, message } => {
                let failure = if is_invalid { Failure::Invalid } else { Failure::Unsupported };
                return Some(Err(failure(Error::new(&Origin::new(file, line), message))));
            }
        }
    }
}

/// The worker: evaluates the one request on standard input. The process must end once it returns.
pub fn serve() -> io::Result<()> {
    // Not every system enforces these; the clock below holds on all.
    for (resource, limit) in [(Resource::Data, MEMORY_LIMIT), (Resource::Core, 0)] {
        _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
    }
    let jsonnet: Jsonnet = receive(&mut io::stdin().lock())?;
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().stack_size(STACK).spawn(move || {
        sender.send(jsonnet.evaluate(&mut |name| {
            send(&mut io::stdout(), &Message::Read(name.into())).ok()?;
            receive(&mut io::stdin().lock()).ok()?
        }))
    })?;
    let failed = |is_invalid, Error { origin, message, .. }| {
        let (file, line) = (origin.file().unwrap_or_default().into(), origin.line());
        Message::Failed { is_invalid, file, line, message }
    };
    let message = match receiver.recv_timeout(TIME_LIMIT).map_err(io::Error::other)? {
        Ok(json) => Message::Json(json),
        Err(Failure::Invalid(error)) => failed(true, error),
        Err(Failure::Unsupported(error)) => failed(false, error),
    };
    send(&mut io::stdout(), &message)
}

fn send(pipe: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    pipe.write_all((serde_json::to_string(value)? + "\n").as_bytes())?;
    pipe.flush()
}

fn receive<T: DeserializeOwned>(pipe: &mut impl BufRead) -> io::Result<T> {
    let mut line = String::new();
    pipe.read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}
