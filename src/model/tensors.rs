//! A network's parameters, by name, in ordinary memory.

use std::collections::BTreeMap;

use burn::module::{ModuleMapper, ModuleVisitor, Param, ParamId};
use burn::prelude::*;
use burn::tensor::{Gradients, TensorReadError};

/// Row-major.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
}

/// Named as a module's fields are: `first.layers.0.dilated.weight`.
pub type Tensors = BTreeMap<String, Matrix>;

pub struct Listed {
    pub name: String,
    pub id: ParamId,
    /// Not so for a running mean.
    pub is_learned: bool,
    pub values: Tensor<2>,
}

/// Asynchronous, because a browser cannot wait for its GPU.
pub async fn read_back<const D: usize>(tensor: Tensor<D>) -> Result<Vec<f32>, TensorReadError> {
    Ok(tensor.into_data_async().await?.as_slice::<f32>()?.to_vec())
}

/// Moves any module's parameters to and from ordinary memory.
pub trait Parameters: Module {
    /// All of ours are matrices.
    fn parameters(&self) -> Vec<Listed> {
        let mut lister = Lister::default();
        self.visit(&mut lister);
        lister.found
    }

    fn tensors(&self) -> impl Future<Output = Result<Tensors, TensorReadError>> {
        // This also brings running statistics up to date.
        let found = self.valid().parameters();
        async {
            // One read for all: each costs a round trip to the GPU.
            let flat = found.iter().map(|listed| listed.values.clone().flatten(0, 1)).collect();
            let mut values = read_back(Tensor::<1>::cat(flat, 0)).await?.into_iter();
            let matrix = |listed: Listed| {
                let shape = listed.values.dims().to_vec();
                (
                    listed.name,
                    Matrix { values: values.by_ref().take(shape.iter().product()).collect(), shape },
                )
            };
            Ok(found.into_iter().map(matrix).collect())
        }
    }

    /// Each parameter's part of `gradients`, or zeros.
    fn gradients(self, gradients: Gradients) -> impl Future<Output = Result<Tensors, TensorReadError>> {
        async { self.map(&mut AsValues(gradients)).tensors().await }
    }

    /// Replaces every parameter. The error names one that is missing or has the wrong shape.
    fn with_tensors(self, tensors: &Tensors) -> Result<Self, String> {
        let mut loader = Loader { path: Path::default(), tensors, fault: None };
        let loaded = self.map(&mut loader);
        loader.fault.map_or(Ok(loaded), Err)
    }
}

impl<M: Module> Parameters for M {}

#[derive(Default)]
struct Path(Vec<(String, bool)>);

impl Path {
    /// An enum's variant is no part of a name: the card says which it is.
    fn enter(&mut self, name: &str, container: &str) {
        self.0.push((name.to_owned(), !container.starts_with("Enum")));
    }

    fn name(&self) -> String {
        self.0.iter().filter(|(_, shown)| *shown).map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(".")
    }
}

#[derive(Default)]
struct Lister {
    path: Path,
    found: Vec<Listed>,
}

impl ModuleVisitor for Lister {
    fn enter_module(&mut self, name: &str, container: &str) {
        self.path.enter(name, container);
    }

    fn exit_module(&mut self, _: &str, _: &str) {
        self.path.0.pop();
    }

    fn visit_float<const D: usize>(&mut self, param: &Param<Tensor<D>>) {
        let (name, value) = (self.path.name(), param.val());
        let is_learned = value.is_require_grad();
        let values = value.without_autodiff().flatten(1, D - 1);
        self.found.push(Listed { name, id: param.id, is_learned, values });
    }
}

struct AsValues(Gradients);

impl ModuleMapper for AsValues {
    fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
        let value = param.val();
        Param::from_tensor(value.grad(&self.0).map_or_else(|| value.zeros_like(), Tensor::autodiff))
    }
}

struct Loader<'a> {
    path: Path,
    tensors: &'a Tensors,
    fault: Option<String>,
}

impl ModuleMapper for Loader<'_> {
    fn enter_module(&mut self, name: &str, container: &str) {
        self.path.enter(name, container);
    }

    fn exit_module(&mut self, _: &str, _: &str) {
        self.path.0.pop();
    }

    fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
        let (name, old) = (self.path.name(), param.val());
        let Some(matrix) = self.tensors.get(&name).filter(|matrix| matrix.shape == old.dims()) else {
            self.fault.get_or_insert(name);
            return param;
        };
        Param::from_tensor(Tensor::from_data(
            TensorData::new(matrix.values.clone(), old.dims()),
            &old.device(),
        ))
    }
}
