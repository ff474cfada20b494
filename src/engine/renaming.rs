use std::sync::Arc;

use crate::model::{Weights, WeightsError};
use crate::project::Renamed;
use crate::protocol::WeightsFile;

/// The same model, under the names that its classes have been given since it was trained.
pub fn renamed(Renamed { weights: file, names }: &Renamed) -> Result<WeightsFile, WeightsError> {
    let mut weights = Weights::from_bytes(file)?;
    if weights.card.classes == *names {
        return Ok(file.clone());
    } else if weights.card.classes.len() != names.len() {
        return Err(WeightsError::Implausible);
    }
    weights.card.classes.clone_from(names);
    Ok(Arc::new(weights.to_bytes()))
}
