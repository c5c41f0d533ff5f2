//! Text from a file or standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use carve_tools::{Failure, REQUEST_LIMIT};

use crate::call::too_large;

/// The file name that means standard input.
pub const STDIN: &str = "-";

pub fn read(file: &Path, parameter: &str) -> Result<String, Failure> {
    let (origin, bytes) = if file == Path::new(STDIN) {
        ("standard input".to_owned(), read_bounded(io::stdin()))
    } else {
        let bytes = File::open(file).and_then(read_bounded);
        (file.display().to_string(), bytes)
    };
    let what = format!("The {parameter} from {origin}");
    let bytes = bytes
        .map_err(|error| Failure::invalid(parameter, format!("{what} cannot be read: {error}.")))?;
    if bytes.len() > REQUEST_LIMIT {
        return Err(too_large(&what));
    }
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let error = format!(
            "{what} is not valid {}. Save it as UTF-8, or as UTF-16 with a byte order mark.",
            encoding.name()
        );
        return Err(Failure::invalid(parameter, error));
    }
    Ok(text.into_owned())
}

/// Stops one byte past the limit, which is enough to know that it was passed.
fn read_bounded(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut source = source.take(REQUEST_LIMIT as u64 + 1);
    source.read_to_end(&mut bytes)?;
    Ok(bytes)
}
