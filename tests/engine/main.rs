//! Synthesis, the network, training and segmenting, on generated motion.
#![cfg(all(feature = "cpu", not(target_arch = "wasm32")))]

mod learning;
mod network;
mod orders;
mod pretraining;
mod rehabilitation;
mod support;
mod synthesis;
mod weights;
