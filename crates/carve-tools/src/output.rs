//! What another program printed, made fit for a reply.

/// Without colours and other terminal escapes, which some programs write even to a pipe.
pub(crate) fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// About `length` bytes of `text`, mostly from its end, where a test run has its summary.
pub(crate) fn ends(text: &str, length: usize) -> String {
    if text.len() <= length {
        return text.to_owned();
    }
    let (head, tail) = (
        text.floor_char_boundary(length / 4),
        text.ceil_char_boundary(text.len() - length * 3 / 4),
    );
    format!(
        "{}\n… {} bytes left out …\n{}",
        &text[..head],
        tail - head,
        &text[tail..]
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn escapes_go_and_layout_stays() {
        let printed = "\x1b]0;title\x07\x1b[1;31mé\x1b[0m\tb\r\n\x1b[2Kc\n";
        assert_eq!(super::plain(printed), "é\tb\r\nc\n");
    }
}
