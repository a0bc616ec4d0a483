//! Evaluates a Nickel plan to values that remember their lines.
//!
//! Nickel can loop for ever, and so runs in a process of its own with limits on time and memory. That
//! process is the caller's own program, which must call [`serve`] if it is started with [`WORKER`].

mod evaluate;
mod imports;
mod wire;

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use groundup_manifest::{Error, Node, Origin};
use rustix::process::{Resource, Rlimit, setrlimit};

use self::wire::{Answer, Request};

/// The one argument that the worker is started with.
pub const WORKER: &str = "__nickel";
const TIME_LIMIT: Duration = Duration::from_secs(20);
const MEMORY_LIMIT: u64 = 512 << 20;
const STACK: usize = 64 << 20;

/// What a plan comes to. It may have a value though it breaks its contract.
#[derive(Debug)]
pub struct Evaluation {
    /// An enum tag is a plain scalar in it, and a string a quoted one.
    pub value: Option<Node>,
    /// The first thing that Nickel found wrong.
    pub error: Option<Error>,
}

/// Evaluates the file `plan` by starting `worker`. Files are named from `folder`, and may be imported
/// only from below `top`. All three paths are canonical. `edited` stands in for the content of `plan`.
pub fn evaluate(
    worker: &Path,
    plan: &Path,
    edited: Option<&str>,
    folder: &Path,
    top: &Path,
) -> io::Result<Evaluation> {
    let request = Request {
        plan: plan.into(),
        edited: edited.map(String::from),
        folder: folder.into(),
        top: top.into(),
    };
    let mut command = Command::new(worker);
    let mut child = command
        .arg(WORKER)
        // The allocator would reserve more than the limit before that is set, and leave no stack.
        .env("MIMALLOC_ARENA_RESERVE", "32MiB")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let (Some(mut input), Some(mut output)) = (child.stdin.take(), child.stdout.take()) else {
        return Err(io::ErrorKind::BrokenPipe.into());
    };
    input.write_all(&serde_json::to_vec(&request)?)?;
    drop(input);
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut answer = Vec::new();
        sender.send(output.read_to_end(&mut answer).map(|_| answer))
    });
    let answer = receiver.recv_timeout(TIME_LIMIT).ok().transpose();
    _ = child.kill();
    child.wait()?;

    Ok(match answer?.and_then(|bytes| serde_json::from_slice::<Answer>(&bytes).ok()) {
        Some(answer) => answer.into(),
        None => {
            let message = format!(
                "the plan does not end: it was stopped at {TIME_LIMIT:?} or {} MiB",
                MEMORY_LIMIT >> 20
            );
            Evaluation {
                value: None,
                error: Some(Error::new(&Origin::new(request.name(plan), 1), message)),
            }
        }
    })
}

/// The worker: reads one request from standard input, and answers on standard output.
pub fn serve() -> io::Result<()> {
    // Not every system enforces these; the parent's clock holds on all.
    for (resource, limit) in
        [(Resource::Data, MEMORY_LIMIT), (Resource::Cpu, TIME_LIMIT.as_secs()), (Resource::Core, 0)]
    {
        _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
    }
    let request: Request = serde_json::from_reader(io::stdin())?;
    let work =
        std::thread::Builder::new().stack_size(STACK).spawn(move || evaluate::answer(&request))?;
    let answer = work.join().map_err(|_| io::Error::other("Nickel panicked"))?;
    io::stdout().write_all(&serde_json::to_vec(&answer)?)
}
