//! Where a signed Windows executable has its signature, which PE calls the certificate table.

/// Room for any linker's headers.
pub const HEADER_BYTES: u64 = 4096;
/// A signer pads the file to a multiple of this before it adds the signature.
pub const ALIGNMENT: usize = 8;

pub struct Signature {
    /// It runs from here to the end of the file.
    pub start: u64,
    /// Where the header has that, and its length.
    entry: usize,
}

impl Signature {
    /// `None` unless these are the first bytes of a signed 64-bit Windows executable.
    pub fn of(header: &[u8]) -> Option<Self> {
        let number_at = |at: usize| Some(u32::from_le_bytes(*header.get(at..)?.first_chunk()?));
        let pe = number_at(0x3c).filter(|_| header.starts_with(b"MZ"))? as usize;
        let optional_header = header.get(pe..)?.strip_prefix(b"PE\0\0")?.get(20..)?;
        let entry = optional_header.starts_with(&[0x0b, 0x02]).then_some(pe + 24 + 144)?;
        let (start, length) = (number_at(entry)?, number_at(entry + 4)?);
        (start as usize >= entry + 8 && length > 0).then_some(Self { start: start.into(), entry })
    }

    /// A changed file's signature is void, and would hide what follows it.
    pub fn remove(executable: &mut Vec<u8>) {
        if let Some(Self { start, entry }) = Self::of(executable) {
            executable[entry..entry + 8].fill(0);
            executable.truncate(start as usize);
        }
    }
}
