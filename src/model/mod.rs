//! MS-GCN on Burn: layers, losses and the weights file.
//!
//! Activations are matrices with a row per frame, time-major: row `t * windows + w` is frame `t` of
//! window `w`. A step in time is then a step in rows, and every layer is a plain matrix product.

mod architecture;
mod base;
mod batch_norm;
mod card;
mod conv;
mod cpu;
mod ctc;
mod encoder;
#[cfg(feature = "gpu")]
mod gpu;
mod graph;
mod init;
mod loss;
mod network;
pub mod onnx;
mod operation;
mod orthogonalise;
mod pass;
mod residual;
mod shipped;
pub mod tensor_file;
mod tensors;
mod weights;

pub use architecture::{Architecture, BaseShape, EncoderShape, StageShape};
pub use base::{Base, unit_rows};
pub use card::{Card, Matching};
pub(crate) use cpu::{View, add_product, is_cpu, normalise_logs};
pub use init::Init;
pub use loss::{LossWeights, Targets};
pub use network::MsGcn;
pub(crate) use orthogonalise::{Place, orthogonalised};
pub use pass::{Pass, Training};
pub use tensors::{Listed, Matrix, Parameters, Tensors, read_back};
pub use weights::{Weights, WeightsError};
