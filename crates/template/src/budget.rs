//! What one render may consume, counted roughly in bytes handled.

use gotmpl::Value;

use crate::fault::{Fault, Result};

const TOTAL: usize = 32 << 20;
/// The price of one step, or of one value apart from its text.
pub(crate) const STEP: usize = 32;
/// Everything that walks a value recurses.
const MAX_DEPTH: usize = 100;
/// Some functions are quadratic in the length of a list or map.
pub(crate) const MAX_ITEMS: usize = 10_000;

pub(crate) struct Budget(usize);

impl Default for Budget {
    fn default() -> Self {
        Self(TOTAL)
    }
}

impl Budget {
    pub(crate) fn spend(&mut self, amount: usize) -> Result<()> {
        self.0 = self.0.checked_sub(amount).ok_or_else(Fault::too_large)?;
        Ok(())
    }

    /// Pays for a value as if it were printed, which counts a shared part each time it appears.
    pub(crate) fn spend_on(&mut self, value: &Value) -> Result<()> {
        self.spend_below(value, 0)
    }

    fn spend_below(&mut self, value: &Value, depth: usize) -> Result<()> {
        self.spend(STEP)?;
        match value {
            Value::String(text) => self.spend(text.len()),
            _ if depth > MAX_DEPTH || value.len() > Some(MAX_ITEMS) => Err(Fault::too_large()),
            Value::List(items) => items.iter().try_for_each(|v| self.spend_below(v, depth + 1)),
            Value::Map(map) => map.iter().try_for_each(|(key, value)| {
                self.spend(key.len())?;
                self.spend_below(value, depth + 1)
            }),
            _ => Ok(()),
        }
    }
}

/// Refuses, before it is built, a result of `count` parts of `size` bytes that no render could use.
pub(crate) fn room_for(count: usize, size: usize) -> Result<()> {
    Budget::default().spend(count.saturating_mul(size))
}
