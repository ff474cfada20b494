//! Many parameters in one tensor, so that an optimiser takes a few operations for them all.

use std::collections::HashMap;

use burn::module::{ModuleMapper, Param, ParamId};
use burn::prelude::*;

use crate::model::{Listed, Place};

/// A GPU takes part of a tensor without copying it, if that starts and ends at a multiple of 256 bytes.
const ALIGNMENT: usize = 64;

pub struct Flat {
    pub values: Tensor<1>,
    places: HashMap<ParamId, Place>,
}

impl Flat {
    /// None if there are no `parameters`.
    pub fn of(parameters: &[Listed]) -> Option<Self> {
        let (device, mut end, mut places) = (parameters.first()?.values.device(), 0, HashMap::new());
        for parameter in parameters {
            let place = Place { start: end, shape: parameter.values.dims() };
            end = place.range().end.next_multiple_of(ALIGNMENT);
            places.insert(parameter.id, place);
        }
        let zeros = Self { values: Tensor::zeros([end], &device), places };
        let value = |id| Some(parameters.iter().find(|found| found.id == id)?.values.clone());
        Some(Self { values: zeros.gathered(value), ..zeros })
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.places.values().copied()
    }

    /// What `of` gives for each parameter, laid out as `values`, with zeros between.
    pub fn gathered(&self, mut of: impl FnMut(ParamId) -> Option<Tensor<2>>) -> Tensor<1> {
        let parts = self.places.iter().filter_map(|(id, place)| Some((place.range(), of(*id)?)));
        parts.fold(self.values.zeros_like(), |all, (range, part)| all.slice_assign(range, part.flatten(0, 1)))
    }
}

/// Gives a module its parameters' present values.
impl ModuleMapper for Flat {
    fn map_float<const D: usize>(&mut self, parameter: Param<Tensor<D>>) -> Param<Tensor<D>> {
        let Some(place) = self.places.get(&parameter.id) else { return parameter };
        parameter
            .map(|old| self.values.clone().slice(place.range()).reshape(old.dims()).autodiff().require_grad())
    }
}
