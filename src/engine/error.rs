use burn::tensor::TensorReadError;

use crate::model::WeightsError;
use crate::synth::LibraryError;
use crate::train::TrainError;

#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    #[error(transparent)]
    Examples(#[from] LibraryError),
    #[error(transparent)]
    Weights(#[from] WeightsError),
    #[error(transparent)]
    Train(#[from] TrainError),
    #[error("the recording is {recording}D, but the model learned from {model}D recordings")]
    Dims { recording: usize, model: usize },
    #[error("the recording ({recording}) shares no arm or leg with what the model learned from ({model})")]
    Limbs { recording: String, model: String },
    #[error("\"{0}\" appears only in an order of actions: label when it happens at least once")]
    OnlyInOrder(String),
    #[error("an order of {0} actions is too long to align with its recording: cut the recording into parts")]
    OrderTooLong(usize),
    #[error("training became unstable at step {0}; try another seed")]
    Diverged(usize),
    #[error("the GPU cannot be used: {0}")]
    Gpu(String),
    #[error("the device failed: {0}")]
    Device(#[from] TensorReadError),
}
