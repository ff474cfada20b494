use serde::{Deserialize, Serialize};

use super::{Architecture, BaseShape};
use crate::decode::{Habits, States};
use crate::features::FeatureSet;
use crate::labels::class_key;
use crate::protocol::TrainOptions;
use crate::skeleton::{BODY_JOINTS, Dims, Joint, Limb};
use crate::synth::MOST_CLASSES;

/// All that a weights file holds beside its tensors. People share it: nothing here may describe a
/// recording or name a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub classes: Vec<String>,
    pub habits: Habits,
    /// How many parts of each action the network tells apart.
    pub phases: usize,
    /// Whether one more class stands for movement that is none of the others.
    pub has_other_class: bool,
    /// Frames a second at which the network works.
    pub rate: f64,
    pub joints: Vec<Joint>,
    /// Those that training saw. The others were taken to be at rest.
    pub limbs: Vec<Limb>,
    pub dims: Dims,
    pub features: FeatureSet,
    pub architecture: Architecture,
    /// None where the network's own answer is taken, as in format 1.
    pub matching: Option<Matching>,
    pub training: TrainOptions,
}

/// How frames are compared with the examples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Matching {
    /// How many each state has.
    pub prototypes: Vec<usize>,
    /// Of the base model, if its features are compared too.
    pub base: Option<BaseShape>,
    /// Of those features, beside the trained network's.
    #[serde(default = "base_weight_in_format_2")]
    pub base_weight: f32,
}

fn base_weight_in_format_2() -> f32 {
    0.7
}

impl Card {
    pub fn states(&self) -> States {
        States { classes: self.classes.len(), phases: self.phases, has_other: self.has_other_class }
    }

    pub fn class_named(&self, name: &str) -> Option<usize> {
        let key = class_key(name);
        self.classes.iter().position(|class| class_key(class) == key)
    }

    /// The base model's shape and weight.
    pub fn base(&self) -> Option<(BaseShape, f32)> {
        self.matching.as_ref().and_then(|matching| Some((matching.base?, matching.base_weight)))
    }

    pub(super) fn is_plausible(&self) -> bool {
        let fits = |Matching { prototypes, base_weight, .. }: &Matching| {
            prototypes.len() == self.states().count()
                && (0.0..=10.0).contains(base_weight)
                && (1..=256).contains(prototypes.iter().max().unwrap_or(&0))
        };
        (1..=MOST_CLASSES).contains(&self.classes.len())
            && self.habits.fits(self.classes.len())
            && (1..=16).contains(&self.phases)
            && (1.0..=120.0).contains(&self.rate)
            && self.joints == Joint::ALL[..BODY_JOINTS]
            && self.architecture.is_plausible()
            && self.base().is_none_or(|(shape, _)| Architecture::from(shape).is_plausible())
            && self.matching.iter().all(fits)
    }
}
