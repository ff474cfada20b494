//! Named matrices as safetensors.

use std::collections::HashMap;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use super::{Matrix, Tensors, WeightsError};

pub fn write(tensors: &Tensors, metadata: Option<HashMap<String, String>>) -> Vec<u8> {
    let views = tensors.iter().map(|(name, Matrix { shape, values })| {
        let view = TensorView::new(Dtype::F32, shape.clone(), bytemuck::cast_slice(values));
        (name, view.expect("values fill their shape"))
    });
    safetensors::serialize(views, metadata).expect("the header is small")
}

pub fn read(bytes: &[u8]) -> Result<Tensors, WeightsError> {
    let matrix = |(name, view): (String, TensorView)| {
        let values: Vec<f32> = bytemuck::pod_collect_to_vec(view.data());
        if view.dtype() != Dtype::F32 || !values.iter().all(|value| value.is_finite()) {
            return Err(WeightsError::Tensor(name));
        }
        Ok((name, Matrix { shape: view.shape().to_vec(), values }))
    };
    SafeTensors::deserialize(bytes)?.tensors().into_iter().map(matrix).collect()
}
