//! The one API that the page and the command line drive: a request in, events out.

mod cores;
mod error;
#[cfg(feature = "gpu")]
mod gpu;
mod renaming;
mod segmenting;
mod self_check;
mod self_training;
mod tempo;
mod training;
#[cfg(feature = "worker")]
pub mod worker;

use std::sync::{Arc, Mutex, PoisonError};

use burn::tensor::Device;
use rand::SeedableRng;

use crate::matching::Scorer;
use crate::model::{Card, Weights};
use crate::protocol::{DeviceKind, Event, Model, Request, Synthetic, WeightsFile};
use crate::skeleton::{DEFAULT_FPS, Recording};
use crate::synth::{Example, Extras, Library, Order, Random, Synthesiser, demo};
pub use cores::{at_once, on_all_cores};
pub use error::EngineError;
pub use renaming::renamed;
pub use segmenting::tracks;
pub use self_check::Fingerprint;

/// A front end, as the engine sees it.
pub trait Host {
    /// Whether it shows the model while that is still training.
    const WANTS_DRAFTS: bool = false;

    fn emit(&mut self, event: Event);

    /// Asked between training steps. A worker lets its event loop run here.
    fn stop_requested(&mut self) -> impl Future<Output = bool> {
        async { false }
    }
}

impl<F: FnMut(Event)> Host for F {
    fn emit(&mut self, event: Event) {
        self(event);
    }
}

pub struct Engine {
    device: Device,
    /// Recordings come in runs that share a model, and opening it takes longer than a short recording.
    last_opened: Mutex<Option<(WeightsFile, Arc<Scorer>)>>,
}

impl Engine {
    /// A GPU is refused unless it gives the CPU's results on a small test.
    pub async fn start(kind: DeviceKind) -> Result<Self, EngineError> {
        let device = match kind {
            DeviceKind::Cpu => Device::flex(),
            #[cfg(feature = "gpu")]
            DeviceKind::Gpu => gpu::open().await?,
            #[cfg(not(feature = "gpu"))]
            DeviceKind::Gpu => return Err(EngineError::Gpu("this build has no GPU support".into())),
        };
        Ok(Self { device, last_opened: Mutex::default() })
    }

    pub fn device(&self) -> &Device {
        &self.device
    }

    pub async fn run(&self, request: Request, host: &mut impl Host) -> Result<(), EngineError> {
        let answer = match request {
            Request::OpenModel { weights } => Event::Model(open_model(weights)?),
            Request::Demo => Event::Demo(demo::recordings()),
            Request::Synthesise { examples, order, count, seed } => {
                return synthesise(&examples, order, count, seed, host);
            }
            Request::Train { examples, options, from } => {
                let from = from.map(|file| Weights::from_bytes(&file)).transpose()?;
                let weights = training::train(&examples, options, from.as_ref(), &self.device, host).await?;
                Event::Model(packed(&weights))
            }
            Request::Segment { weights, recording } => {
                let scorer = self.scorer(&weights)?;
                let predictions = segmenting::segment(&scorer, &recording).await?;
                if let Some(notice) = segmenting::unseen_limbs(scorer.card(), &recording) {
                    host.emit(Event::Notice(notice));
                }
                Event::Segmented(predictions)
            }
            Request::RaceGpu => {
                Event::GpuRace { gpu_is_faster: self_check::outruns_cpu(&self.device).await? }
            }
        };
        #[cfg(feature = "gpu")]
        gpu::logged_error()?;
        host.emit(answer);
        Ok(())
    }

    fn scorer(&self, file: &WeightsFile) -> Result<Arc<Scorer>, EngineError> {
        let mut last_opened = self.last_opened.lock().unwrap_or_else(PoisonError::into_inner);
        let scorer = match last_opened.take() {
            Some((last, scorer)) if last == *file => scorer,
            _ => Arc::new(Scorer::new(&Weights::from_bytes(file)?, &self.device)?),
        };
        *last_opened = Some((file.clone(), scorer.clone()));
        Ok(scorer)
    }
}

/// Checks that the whole file can be used.
pub fn open_model(file: WeightsFile) -> Result<Model, EngineError> {
    let weights = Weights::from_bytes(&file)?;
    Scorer::new(&weights, &Device::flex())?;
    Ok(described(file, &weights.card))
}

fn packed(weights: &Weights) -> Model {
    described(Arc::new(weights.to_bytes()), &weights.card)
}

fn described(weights: WeightsFile, card: &Card) -> Model {
    Model { weights, classes: card.classes.clone() }
}

/// Sequences like those that the default preset trains on, but at Kinect's rate.
fn synthesise(
    examples: &[Example],
    order: Order,
    count: usize,
    seed: u64,
    host: &mut impl Host,
) -> Result<(), EngineError> {
    let (library, mut random) = (Library::cut(examples, DEFAULT_FPS)?, Random::seed_from_u64(seed));
    // Made-up movement is of use only to the network.
    let synthesiser = Synthesiser::new(library, Extras { distractors: false, ..Extras::ALL }, &mut random);
    let Library { classes, dims, rate, .. } = &synthesiser.library;
    for _ in 0..count {
        let sequence = synthesiser.sequence(order, &mut random);
        let recording = Arc::new(Recording::from_poses(&sequence.poses, *dims, *rate));
        let example = Example::new(recording, sequence.segments(classes));
        host.emit(Event::Synthesised(Synthetic { example, joins: sequence.joins }));
    }
    Ok(())
}
