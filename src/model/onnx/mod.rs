//! The network as an ONNX file, from features to frame scores. See `docs/weights.md`.

mod graph;
mod layers;
mod message;

use serde_json::json;

use super::{Card, Weights, WeightsError};
use crate::labels::Label;
pub use graph::signature;
use graph::{Graph, Port};
use layers::Layers;

const ABOUT: &str = "Frame scores only: the mean of the stages' log-probabilities for each row of what `skelseg \
    features` writes. It does not match frames to prototypes or decode segments, as `skelseg segment` does.";

/// The network alone, for any number of frames. Matching and decoding are not in it.
pub fn write(Weights { card, tensors }: &Weights) -> Result<Vec<u8>, WeightsError> {
    let (shape, states) = (card.architecture, card.states().count());
    let input = Port { name: "features", columns: card.features.per_frame() };
    let output = Port { name: "scores", columns: states };
    let mut layers = Layers { graph: Graph::default(), tensors };

    let x =
        layers.encoder(input.name, shape.encoder, card.features.per_joint(), shape.first_stage.channels)?;
    let mut stages = vec![layers.stage("first", x, shape.first_stage, states)?];
    for index in 0..shape.refinements {
        let (name, sizes) = (format!("refinements.{index}"), [states, shape.refinement.channels]);
        let probabilities = layers.apply("Exp", &[&stages[index]]);
        let x = layers.conv(&format!("{name}.from_states"), &probabilities, sizes, None)?;
        stages.push(layers.stage(&format!("{name}.stage"), x, shape.refinement, states)?);
    }
    let mean = layers.apply("Mean", &stages.iter().map(String::as_str).collect::<Vec<_>>());
    let mean = layers.graph.reshape(&mean, &[states as i64, -1]);
    layers.graph.named_node(output.name, "Transpose", &[&mean], Vec::new());
    Ok(layers.graph.into_file(&input, &output, ABOUT, &metadata(card)))
}

/// Each value is JSON.
fn metadata(card: &Card) -> [(&'static str, String); 6] {
    let mut labels = vec![Label::Background.to_string(); card.states().count()];
    for (class, name) in card.classes.iter().enumerate() {
        labels[card.states().of_class(class)].fill(name.clone());
    }
    [
        ("labels", json!(labels)),
        ("classes", json!(card.classes)),
        ("phases", json!(card.phases)),
        ("rate", json!(card.rate)),
        ("features", json!(card.features)),
        ("reach", json!(card.architecture.reach())),
    ]
    .map(|(key, value)| (key, value.to_string()))
}
