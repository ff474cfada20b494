//! An ONNX graph under construction. The field numbers are those of `onnx.proto`.

use super::message::Message;

const IR_VERSION: i64 = 8;
const OPSET: i64 = 17;
const FLOAT: i64 = 1;
const INT64: i64 = 7;

/// The name of a tensor in the graph.
pub type Value = String;

#[derive(Default)]
pub struct Graph {
    nodes: Vec<Message>,
    constants: Vec<Message>,
}

pub struct Attribute(Message);

impl Attribute {
    pub fn integer(name: &str, value: i64) -> Self {
        Self(Message::default().bytes(1, name).integer(3, value).integer(20, 2))
    }

    pub fn integers(name: &str, values: &[i64]) -> Self {
        Self(Message::default().bytes(1, name).integers(8, values).integer(20, 7))
    }
}

/// An input or output, `[frames, columns]`.
pub struct Port {
    pub name: &'static str,
    pub columns: usize,
}

impl Port {
    fn message(&self) -> Message {
        let sizes =
            [Message::default().bytes(2, "frames"), Message::default().integer(1, self.columns as i64)];
        let tensor = Message::default().integer(1, FLOAT).bytes(2, Message::default().each(1, sizes));
        Message::default().bytes(1, self.name).bytes(2, Message::default().bytes(1, tensor))
    }
}

/// How every ONNX file from skelseg begins.
pub fn signature() -> Vec<u8> {
    Message::default().integer(1, IR_VERSION).bytes(2, "skelseg").0
}

impl Graph {
    pub fn floats(&mut self, name: String, shape: &[usize], values: &[f32]) -> Value {
        self.constant(name, shape, FLOAT, bytemuck::cast_slice(values))
    }

    /// In `shape`, -1 stands for all that is left.
    pub fn reshape(&mut self, x: &str, shape: &[i64]) -> Value {
        let name = format!("shape.{}", self.constants.len());
        let shape = self.constant(name, &[shape.len()], INT64, bytemuck::cast_slice(shape));
        self.node("Reshape", &[x, &shape], Vec::new())
    }

    pub fn node(&mut self, operator: &str, inputs: &[&str], attributes: Vec<Attribute>) -> Value {
        let output = format!("{operator}.{}", self.nodes.len());
        self.named_node(&output, operator, inputs, attributes);
        output
    }

    pub fn named_node(&mut self, output: &str, operator: &str, inputs: &[&str], attributes: Vec<Attribute>) {
        let node = Message::default().each(1, inputs).bytes(2, output).bytes(3, output).bytes(4, operator);
        self.nodes.push(node.each(5, attributes.into_iter().map(|attribute| attribute.0)));
    }

    pub fn into_file(self, input: &Port, output: &Port, about: &str, metadata: &[(&str, String)]) -> Vec<u8> {
        let graph = Message::default().each(1, self.nodes).bytes(2, "MS-GCN").each(5, self.constants);
        let entries = metadata.iter().map(|(key, value)| Message::default().bytes(1, key).bytes(2, value));
        Message(signature())
            .bytes(3, env!("CARGO_PKG_VERSION"))
            .bytes(6, about)
            .bytes(7, graph.bytes(11, input.message()).bytes(12, output.message()))
            .bytes(8, Message::default().bytes(1, "").integer(2, OPSET))
            .each(14, entries)
            .0
    }

    fn constant(&mut self, name: String, shape: &[usize], kind: i64, data: &[u8]) -> Value {
        let sized = shape.iter().fold(Message::default(), |tensor, size| tensor.integer(1, *size as i64));
        self.constants.push(sized.integer(2, kind).bytes(8, &name).bytes(9, data));
        name
    }
}
