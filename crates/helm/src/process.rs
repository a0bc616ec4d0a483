//! One confined run of helm.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use crate::Failure;

/// What one run may take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    time: Duration,
    output_bytes: u64,
}

pub(crate) const LIMITS: Limits = Limits { time: Duration::from_secs(60), output_bytes: 64 << 20 };

/// Runs its arguments with 1 GiB of data, on a system that enforces that. One line of a template
/// can double a string for ever. Go gets one allocation past that limit, so addresses have one too.
const WITH_LIMITED_MEMORY: &str =
    r#"{ ulimit -d 1048576; ulimit -v 4194304; } 2>/dev/null; exec "$@""#;

#[derive(Debug)]
pub(crate) struct Binary {
    path: PathBuf,
    /// Changes when the binary is replaced, and takes no process to learn.
    pub(crate) identity: String,
}

impl Binary {
    pub(crate) fn find(name: &Path) -> Result<Self, Failure> {
        let find = || -> io::Result<Self> {
            let path = which::which(name).map_err(|_| io::ErrorKind::NotFound)?;
            let file = fs::metadata(&path)?;
            let identity = format!("{:?}", (path.canonicalize()?, file.len(), file.modified()?));
            Ok(Self { path, identity })
        };
        find().map_err(|_| Failure::Unavailable(format!("{} is not installed", name.display())))
    }

    /// `helm VERB`, with all its configuration in the empty folder `home`.
    pub(crate) fn command(&self, verb: &str, home: &Path) -> Command {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", WITH_LIMITED_MEMORY, "helm"]).arg(&self.path).arg(verb).env_clear();
        // Each thread takes addresses, and charts are rendered side by side anyway.
        command.env("GOMAXPROCS", "2");
        // A version manager's shim needs these to find the real binary.
        command.envs(["PATH", "HOME"].into_iter().filter_map(|k| Some((k, env::var_os(k)?))));
        for name in
            ["KUBECONFIG", "HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME", "HELM_PLUGINS"]
        {
            command.env(name, home.join(name));
        }
        command
    }
}

/// How a process ended.
#[derive(Debug)]
pub(crate) enum Exit {
    Success { stdout: String },
    Failure { stderr: String },
}

/// Runs `command` with `input` on its standard input, and ends it at a limit.
pub(crate) fn run(mut command: Command, input: String, limits: Limits) -> io::Result<Exit> {
    let deadline = Instant::now() + limits.time;
    let (stdin, mut to_stdin) = io::pipe()?;
    let (from_stdout, stdout) = io::pipe()?;
    let (from_stderr, stderr) = io::pipe()?;
    let mut child = command.stdin(stdin).stdout(stdout).stderr(stderr).spawn()?;
    // The command holds the child's ends of the pipes, and would keep them from closing.
    drop(command);

    thread::spawn(move || to_stdin.write_all(input.as_bytes()));
    let [stdout, stderr] = [from_stdout, from_stderr].map(|pipe| read(pipe, limits.output_bytes));
    let wait = |text: Receiver<io::Result<String>>| {
        text.recv_timeout(deadline.saturating_duration_since(Instant::now()))
            .unwrap_or_else(|_| Err(io::Error::other("it reached the time limit")))
    };
    let output = wait(stdout).and_then(|stdout| Ok((stdout, wait(stderr)?)));
    if output.is_err() {
        child.kill()?;
    }
    let status = child.wait()?;
    let (stdout, stderr) = output?;
    match status.code() {
        Some(0) => Ok(Exit::Success { stdout }),
        Some(1) if stderr.contains("Error: ") => Ok(Exit::Failure { stderr }),
        _ if ["out of memory", "cannot allocate memory"].iter().any(|it| stderr.contains(it)) => {
            Err(io::Error::other("it reached the memory limit"))
        }
        _ => Err(io::Error::other(format!("it ended with {status}"))),
    }
}

fn read(pipe: io::PipeReader, limit: u64) -> Receiver<io::Result<String>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let (mut pipe, mut bytes) = (pipe.take(limit), Vec::new());
        sender.send(pipe.read_to_end(&mut bytes).and_then(|_| match pipe.limit() {
            0 => Err(io::Error::other("it reached the output limit")),
            _ => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        }))
    });
    receiver
}

#[cfg(test)]
mod tests {
    use groundup_testkit::{folder, tool_path};

    use super::*;

    fn error_of(template: &str, limits: Limits) -> String {
        let chart = folder(&format!(
            "#- Chart.yaml\napiVersion: v2\nname: a\nversion: 1.0.0\n#- templates/a.yaml\n{template}"
        ));
        let mut command =
            Binary::find(&tool_path("helm")).unwrap().command("template", chart.path());
        command.arg(chart.path());
        run(command, String::new(), limits).unwrap_err().to_string()
    }

    #[test]
    fn an_endless_chart_is_ended() {
        let endless = "{{ $n := until 9999 }}{{ range $n }}{{ range $n }}{{ range $n }}\
                       {{ end }}{{ end }}{{ end }}";
        let limits = Limits { time: Duration::from_millis(200), ..LIMITS };
        assert_eq!(error_of(endless, limits), "it reached the time limit");
    }

    #[test]
    fn a_flood_is_cut_off() {
        let limits = Limits { output_bytes: 1000, ..LIMITS };
        assert_eq!(error_of("a: {{ repeat 999999 `a` }}", limits), "it reached the output limit");
    }
}
