//! The network's layers as ONNX nodes.
//!
//! Activations are `[joints or 1, channels, 1, frames]`. onnxruntime keeps its fastest kernels and its
//! fusions for 2-D convolutions, and with the joints as the batch no layer needs a transpose.

use super::graph::{Attribute, Graph, Value};
use crate::model::conv::TAPS;
use crate::model::graph::{PARTITIONS, adjacency};
use crate::model::{EncoderShape, StageShape, Tensors, WeightsError};
use crate::skeleton::BODY_JOINTS;

const JOINTS: i64 = BODY_JOINTS as i64;

type Result<T = Value> = std::result::Result<T, WeightsError>;

/// Each method takes the name of its tensors in the weights file.
pub struct Layers<'a> {
    pub graph: Graph,
    pub tensors: &'a Tensors,
}

impl<'a> Layers<'a> {
    /// From `[frames, joints * per_joint]`.
    pub fn encoder(&mut self, x: &str, shape: EncoderShape, per_joint: usize, channels: usize) -> Result {
        match shape {
            EncoderShape::StGcn { blocks } => {
                let x = self.norm("encoder.norm", x, BODY_JOINTS * per_joint)?;
                let x = self.by_joint(&x, per_joint);
                let mut x = self.conv("encoder.embed", &x, [per_joint, channels], None)?;
                for block in 0..blocks {
                    x = self.block(&format!("encoder.blocks.{block}"), &x, channels, 1 << block)?;
                }
                Ok(self.graph.node("ReduceMean", &[&x], vec![Attribute::integers("axes", &[0])]))
            }
            EncoderShape::MixOnce { joint_channels } => {
                let (x, flat) = (self.by_joint(x, per_joint), BODY_JOINTS * joint_channels);
                let x = self.graph_conv("encoder.graph", &x, [per_joint, joint_channels])?;
                let x = self.apply("Relu", &[&x]);
                let x = self.graph.reshape(&x, &[1, flat as i64, 1, -1]);
                self.conv("encoder.flatten", &x, [flat, channels], None)
            }
        }
    }

    /// To log-probabilities.
    pub fn stage(&mut self, name: &str, mut x: Value, shape: StageShape, states: usize) -> Result {
        let square = [shape.channels; 2];
        for layer in 0..shape.layers {
            let y = self.conv(&format!("{name}.layers.{layer}.dilated"), &x, square, Some(1 << layer))?;
            let y = self.apply("Relu", &[&y]);
            let y = self.conv(&format!("{name}.layers.{layer}.pointwise"), &y, square, None)?;
            x = self.apply("Add", &[&y, &x]);
        }
        let logits = self.conv(&format!("{name}.to_states"), &x, [shape.channels, states], None)?;
        Ok(self.graph.node("LogSoftmax", &[&logits], vec![Attribute::integer("axis", 1)]))
    }

    /// Temporal with a `dilation`, and pointwise without.
    pub fn conv(&mut self, name: &str, x: &str, sizes: [usize; 2], dilation: Option<i64>) -> Result {
        let ([inputs, outputs], taps) = (sizes, if dilation.is_some() { TAPS } else { 1 });
        let weight = format!("{name}.weight");
        let ours = self.values(&weight, [taps * inputs, outputs])?;
        let at = |index: usize| {
            let (output, input, tap) = (index / taps / inputs, index / taps % inputs, index % taps);
            ours[(tap * inputs + input) * outputs + output]
        };
        let theirs: Vec<f32> = (0..ours.len()).map(at).collect();
        let weight = self.graph.floats(weight, &[outputs, inputs, 1, taps], &theirs);
        let bias = self.row(format!("{name}.bias"), outputs)?;
        let reach = dilation.unwrap_or(0);
        let attributes = vec![
            Attribute::integers("kernel_shape", &[1, taps as i64]),
            Attribute::integers("dilations", &[1, reach.max(1)]),
            Attribute::integers("pads", &[0, reach, 0, reach]),
        ];
        Ok(self.graph.node("Conv", &[x, &weight, &bias], attributes))
    }

    pub fn apply(&mut self, operator: &str, inputs: &[&str]) -> Value {
        self.graph.node(operator, inputs, Vec::new())
    }

    fn by_joint(&mut self, x: &str, per_joint: usize) -> Value {
        let x = self.apply("Transpose", &[x]);
        self.graph.reshape(&x, &[JOINTS, per_joint as i64, 1, -1])
    }

    fn block(&mut self, name: &str, x: &str, channels: usize, dilation: i64) -> Result {
        let y = self.graph_conv(&format!("{name}.graph"), x, [channels; 2])?;
        let y = self.norm(&format!("{name}.graph_norm"), &y, channels)?;
        let y = self.apply("Relu", &[&y]);
        let y = self.conv(&format!("{name}.dilated"), &y, [channels; 2], Some(dilation))?;
        let y = self.norm(&format!("{name}.dilated_norm"), &y, channels)?;
        let y = self.apply("Relu", &[&y]);
        Ok(self.apply("Add", &[&y, x]))
    }

    fn graph_conv(&mut self, name: &str, x: &str, [inputs, outputs]: [usize; 2]) -> Result {
        let shape = [BODY_JOINTS * PARTITIONS, BODY_JOINTS];
        let importance = self.values(&format!("{name}.importance"), shape)?;
        let edges: Vec<f32> = adjacency().as_flattened().iter().zip(importance).map(|(a, m)| a * m).collect();
        let edges = self.graph.floats(format!("{name}.edges"), &shape, &edges);
        let x = self.graph.reshape(x, &[JOINTS, -1]);
        let heard = self.apply("MatMul", &[&edges, &x]);
        let heard = self.graph.reshape(&heard, &[JOINTS, (PARTITIONS * inputs) as i64, 1, -1]);
        self.conv(&format!("{name}.mix"), &heard, [PARTITIONS * inputs, outputs], None)
    }

    /// ONNX's default epsilon is ours.
    fn norm(&mut self, name: &str, x: &str, channels: usize) -> Result {
        let [scale, shift, mean, variance] =
            ["scale", "shift", "mean", "variance"].map(|part| self.row(format!("{name}.{part}"), channels));
        Ok(self.apply("BatchNormalization", &[x, &scale?, &shift?, &mean?, &variance?]))
    }

    fn row(&mut self, name: String, length: usize) -> Result {
        let values = self.values(&name, [1, length])?;
        Ok(self.graph.floats(name, &[length], values))
    }

    fn values(&self, name: &str, shape: [usize; 2]) -> Result<&'a [f32]> {
        let matrix = self.tensors.get(name).filter(|matrix| matrix.shape == shape);
        Ok(&matrix.ok_or_else(|| WeightsError::Tensor(name.into()))?.values)
    }
}
