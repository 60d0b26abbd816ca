//! Names the formats that are not played, whatever their files are called.

/// Bytes that a format has at an offset.
const SIGNATURES: [(usize, &[u8], &str); 16] = [
    (4, b"ftyp", "MP4 or M4A"),
    (0, b"\x1a\x45\xdf\xa3", "WebM or Matroska"),
    (0, b"\x30\x26\xb2\x75", "WMA"),
    (0, b"\xff\xf1", "AAC"),
    (0, b"\xff\xf9", "AAC"),
    (0, b"\x0b\x77", "AC-3"),
    (0, b"caff", "CAF"),
    (0, b".snd", "Sun AU"),
    (0, b"#!AMR", "AMR"),
    (0, b"wvpk", "WavPack"),
    (0, b"MAC ", "Monkey's Audio"),
    (0, b"MThd", "MIDI"),
    (0, b"Extended Module:", "an XM module"),
    (0, b"IMPM", "an IT module"),
    (44, b"SCRM", "an S3M module"),
    (1080, b"M.K.", "a MOD module"),
];
/// How a track's first packet begins. Pictures come last, since they may be a sound's cover.
const OGG_SIGNATURES: [(&[u8], &str); 3] =
    [(b"OpusHead", "Ogg Opus"), (b"Speex   ", "Ogg Speex"), (b"\x80theora", "Ogg Theora video")];
const OGG_PLAYED: [&[u8]; 2] = [b"\x01vorbis", b"\x7fFLAC"];

pub fn message(format: &str) -> String {
    format!(
        "the file is {format}, which Volley does not play; convert it to Ogg Vorbis or 16-bit WAV, \
         as `ffmpeg -i FILE -vn -c:a libvorbis NEW.ogg` does for most formats"
    )
}

/// `Err` if the file is known to be of such a format.
pub fn refuse(bytes: &[u8]) -> Result<(), String> {
    let body = after_tag(bytes);
    let has = |at: usize, part| body.get(at..).is_some_and(|rest| rest.starts_with(part));
    let format = match body.starts_with(b"OggS") {
        true => ogg_format(body),
        false => SIGNATURES.iter().find(|(at, part, _)| has(*at, part)).map(|(.., name)| *name),
    };
    format.map_or(Ok(()), |format| Err(message(format)))
}

/// An ID3 tag gives its length in four bytes of seven bits.
fn after_tag(bytes: &[u8]) -> &[u8] {
    match bytes.split_first_chunk::<10>() {
        Some(([b'I', b'D', b'3', _, _, _, length @ ..], rest)) => {
            let length = length.iter().fold(0, |sum, byte| sum << 7 | usize::from(byte & 0x7f));
            rest.get(length..).unwrap_or_default()
        }
        _ => bytes,
    }
}

fn ogg_format(mut rest: &[u8]) -> Option<&'static str> {
    const BEGINS_A_TRACK: u8 = 2;
    let mut first_packets = Vec::new();
    while let Some((header, after)) = rest.split_first_chunk::<{ super::ogg::HEADER_BYTES }>()
        && header[5] & BEGINS_A_TRACK != 0
    {
        let (lengths, after) = after.split_at_checked(header[26].into())?;
        let (packet, after) =
            after.split_at_checked(lengths.iter().copied().map(usize::from).sum())?;
        first_packets.push(packet);
        rest = after;
    }
    let has = |start: &[u8]| first_packets.iter().any(|packet| packet.starts_with(start));
    let format = OGG_SIGNATURES.into_iter().find(|(start, _)| has(start));
    format.filter(|_| !OGG_PLAYED.into_iter().any(has)).map(|(_, name)| name)
}
