//! Packaged subcharts, read in memory.

use std::io::{self, Read};

use flate2::read::GzDecoder;
use groundup_manifest::{Error, File, Tree, path};

/// How many bytes the archives of one chart may expand to, as in Helm.
pub(crate) const MAX_UNPACKED: u64 = 100 << 20;

/// The chart in a `.tgz`, whose size is taken from `budget`. Its files bear the archive's name,
/// as they have none of their own in the repository.
pub(crate) fn unpack(archive: &File, budget: &mut u64) -> Result<Tree, Error> {
    let mut stream = GzDecoder::new(archive.bytes()?).take(*budget);
    let files = read(&mut stream, archive.origin().file().unwrap_or_default());
    *budget = stream.limit();
    if *budget == 0 {
        return Err(Error::new(archive.origin(), "the archive expands to too much"));
    }
    files.map_err(|error| Error::new(archive.origin(), format!("bad archive: {error}")))
}

fn read(stream: impl Read, name: &str) -> io::Result<Tree> {
    let mut files = Tree::default();
    for entry in tar::Archive::new(stream).entries()? {
        let mut entry = entry?;
        if entry.header().entry_type() != tar::EntryType::Regular {
            continue;
        }
        let written = String::from_utf8_lossy(&entry.path_bytes()).replace('\\', "/");
        let inside = written.split_once('/').and_then(|(_, rest)| path::join("", rest));
        let inside = inside.ok_or_else(|| io::Error::other("a file lies outside the chart"))?;
        let mut content = Vec::new();
        entry.read_to_end(&mut content)?;
        files.insert(inside, File::new(name, content));
    }
    Ok(files)
}
