//! A tile with few positions, as a sorted array of three bytes each.

// This `Arc` has no weak count. The standard one's would add a tenth to the size of a tile of scattered ids.
use triomphe::Arc;

/// An offset in a tile. It is big-endian, so that its first byte is the number of its block.
type Packed = [u8; 3];

fn unpack(&[block, high, low]: &Packed) -> u32 {
    u32::from_be_bytes([0, block, high, low])
}

#[derive(Clone, Debug, PartialEq)]
pub struct Thin(Arc<[Packed]>);

impl Thin {
    /// `offsets` are sorted, distinct and within a tile.
    pub fn new(offsets: &[u32]) -> Thin {
        Thin(offsets.iter().map(|offset| offset.to_be_bytes()).map(|[_, packed @ ..]| packed).collect())
    }

    pub fn offsets(&self) -> impl ExactSizeIterator<Item = u32> + DoubleEndedIterator + '_ {
        self.0.iter().map(unpack)
    }

    pub fn contains(&self, offset: u32) -> bool {
        self.0.binary_search_by_key(&offset, unpack).is_ok()
    }

    /// The values in one of the tile's blocks.
    pub fn block(&self, key: u8) -> Vec<u16> {
        let rest = &self.0[self.0.partition_point(|packed| packed[0] < key)..];
        rest.iter().take_while(|packed| packed[0] == key).map(|packed| unpack(packed) as u16).collect()
    }
}
