//! Cuts recordings of any length into segments, with memory that does not grow with them.

use super::tempo::{Timings, excerpts};
use super::{EngineError, on_all_cores};
use crate::decode::{Alignment, Decoder, Run, Timeline};
use crate::labels::Prediction;
use crate::matching::{Scorer, blocks};
use crate::model::Card;
use crate::skeleton::{Limb, Recording, Track};

/// How many are scored before they are decoded.
const BLOCKS_A_CORE: usize = 4;

/// Far from the examples' tempo, the first reading misjudges durations too.
const CHANGES_OF_TEMPO: usize = 2;

/// What was found in some recordings, when they were taken to be `tempo` times as fast as the examples.
struct Reading {
    tempo: f64,
    found: Vec<Prediction>,
    timings: Timings,
}

pub async fn segment(scorer: &Scorer, recording: &Recording) -> Result<Vec<Prediction>, EngineError> {
    let Some(mut excerpts) = excerpts(recording) else {
        return Ok(best_reading(scorer, std::slice::from_ref(recording)).await?.found);
    };
    excerpts.retain(|excerpt| check_fit(scorer.card(), excerpt).is_ok());
    segment_at(scorer, recording, best_reading(scorer, &excerpts).await?.tempo).await
}

async fn best_reading(scorer: &Scorer, recordings: &[Recording]) -> Result<Reading, EngineError> {
    let read = async |tempo| {
        let mut reading = Reading { tempo, found: Vec::new(), timings: Timings::default() };
        for recording in recordings {
            let found = segment_at(scorer, recording, tempo).await?;
            reading.timings.add(&found, &recording.clock, scorer.card());
            reading.found.extend(found);
        }
        Ok::<_, EngineError>(reading)
    };
    let mut best = read(1.0).await?;
    for _ in 0..CHANGES_OF_TEMPO {
        let Some(tempo) = best.timings.better_tempo(best.tempo) else { break };
        let next = read(tempo).await?;
        if next.timings.are_less_sure_than(&best.timings) {
            break;
        }
        best = next;
    }
    Ok(best)
}

async fn segment_at(
    scorer: &Scorer,
    recording: &Recording,
    tempo: f64,
) -> Result<Vec<Prediction>, EngineError> {
    let card = scorer.card();
    let mut timeline = Timeline::new(&recording.clock, &card.classes);
    for track in tracks_at(card, recording, tempo)? {
        let mut decoder = Decoder::new(card.states(), &card.habits, card.rate);
        score(scorer, &track, |logs| decoder.push(logs)).await?;
        timeline.add(&track, &decoder.finish());
    }
    Ok(timeline.finish())
}

/// When each action of `order` happens. None if the recording is too short to hold them all.
pub async fn align(
    scorer: &Scorer,
    recording: &Recording,
    order: &[usize],
) -> Result<Option<Vec<Prediction>>, EngineError> {
    let card = scorer.card();
    let tracks = tracks(card, recording)?;
    let mut alignment = Alignment::new(card.states(), &card.habits, order, card.rate);
    for track in &tracks {
        score(scorer, track, |logs| alignment.push(logs)).await?;
    }
    let Some(runs) = alignment.finish() else { return Ok(None) };
    let (mut timeline, mut start) = (Timeline::new(&recording.clock, &card.classes), 0);
    for track in &tracks {
        let own = |frame: usize| frame.saturating_sub(start).min(track.poses.len());
        let within = |run: &Run| Run { frames: own(run.frames.start)..own(run.frames.end), ..*run };
        timeline.add(track, &runs.iter().map(within).collect::<Vec<_>>());
        start += track.poses.len();
    }
    Ok(Some(timeline.finish()))
}

/// The limbs that the recording has, if the model can read it.
pub fn check_fit(card: &Card, recording: &Recording) -> Result<Vec<Limb>, EngineError> {
    if recording.dims != card.dims {
        return Err(EngineError::Dims { recording: recording.dims.count(), model: card.dims.count() });
    }
    let limbs = recording.limbs();
    let is_shared = |limb: &Limb| *limb != Limb::Trunk && card.limbs.contains(limb);
    if !limbs.iter().any(is_shared) && card.limbs != [Limb::Trunk] {
        return Err(EngineError::Limbs { recording: Limb::list(&limbs), model: Limb::list(&card.limbs) });
    }
    Ok(limbs)
}

/// A warning, if the recording lacks limbs that the model learned from.
pub fn unseen_limbs(card: &Card, recording: &Recording) -> Option<String> {
    let limbs = recording.limbs();
    let lacking = Limb::list(card.limbs.iter().filter(|limb| !limbs.contains(limb)));
    (!lacking.is_empty()).then(|| format!("not tracked: {lacking}; actions that use them may be missed"))
}

/// The recording as the model sees it.
pub fn tracks(card: &Card, recording: &Recording) -> Result<Vec<Track>, EngineError> {
    tracks_at(card, recording, 1.0)
}

/// A faster person is sampled more often, and so seems to move as the examples do.
fn tracks_at(card: &Card, recording: &Recording, tempo: f64) -> Result<Vec<Track>, EngineError> {
    // A limb that training never saw move would only confuse the network.
    let has_more = check_fit(card, recording)?.iter().any(|limb| !card.limbs.contains(limb));
    let narrowed = has_more.then(|| recording.only(&card.limbs));
    Ok(Track::all_in(narrowed.as_ref().unwrap_or(recording), card.rate * tempo))
}

/// Gives `take` each frame's log-probability of each state.
async fn score(scorer: &Scorer, track: &Track, mut take: impl FnMut(&[f32])) -> Result<(), EngineError> {
    let all: Vec<_> = blocks(track.poses.len()).collect();
    for some in all.chunks(BLOCKS_A_CORE * rayon::current_num_threads()) {
        let scores = async |block| scorer.scores(&track.poses, block).await;
        for logs in on_all_cores(&scorer.reader.device, some.to_vec(), scores).await {
            logs?.chunks(scorer.card().states().count()).for_each(&mut take);
        }
    }
    Ok(())
}
