//! Follows people through the new ids that a sensor gives them whenever it has lost them.

use super::{Figure, Mapping, Vec3, is_tracked};

/// In metres: how far someone may be from where they were lost, and how much further each second after.
const REACH: (f32, f32) = (0.6, 1.0);

/// The most that two sizes of one person differ, as a ratio.
const BUILD_TOLERANCE: f32 = 1.15;

/// A sensor may report the old id and the new together for this long.
const OVERLAP_S: f64 = 0.1;

/// One body at one moment.
#[derive(Clone, Copy)]
pub struct Sighting<'a> {
    /// Where the caller keeps it.
    pub row: usize,
    pub frame: usize,
    pub seconds: f64,
    pub points: &'a [Vec3],
}

pub fn centre(points: &[Vec3]) -> Vec3 {
    let tracked = || points.iter().filter(|at| is_tracked(at));
    tracked().sum::<Vec3>() / tracked().count() as f32
}

/// Joins the sightings under each id, which are in time order, into people, in order of appearance.
pub fn people<'a>(mut ids: Vec<Vec<Sighting<'a>>>, mapping: &Mapping) -> Vec<Vec<Sighting<'a>>> {
    ids.retain(|sightings| !sightings.is_empty());
    ids.sort_by_key(|sightings| sightings[0].frame);
    let mut people: Vec<(Vec<Sighting>, f32)> = Vec::new();
    for sightings in ids {
        let figure = Figure::sample(sightings.iter().map(|seen| seen.points), mapping);
        let (found, size) = (sightings[0], figure.size().unwrap_or(f32::NAN));
        let strangeness = |(earlier, earlier_size): &(Vec<Sighting>, f32)| {
            let lost = earlier.last()?;
            let gap = found.seconds - lost.seconds;
            let metres = (centre(found.points) - centre(lost.points)).norm() / size;
            let way = metres / (REACH.0 + REACH.1 * gap.max(0.0) as f32);
            let build = (size / earlier_size).ln().abs() / BUILD_TOLERANCE.ln();
            (gap > -OVERLAP_S && found.frame > earlier[0].frame && way < 1.0 && build < 1.0)
                .then_some(way + build)
        };
        let known = people.iter().enumerate().filter_map(|(at, person)| Some((at, strangeness(person)?)));
        match known.min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((at, _)) => {
                let (person, _) = &mut people[at];
                person.truncate(person.partition_point(|seen| seen.frame < found.frame));
                person.extend(sightings);
            }
            None => people.push((sightings, size)),
        }
    }
    people.into_iter().map(|(sightings, _)| sightings).collect()
}

/// Ids for bodies that have none, or only their place in each frame's list: each continues the nearest.
pub fn ids_by_position<'a>(sightings: &[Sighting<'a>]) -> Vec<Vec<Sighting<'a>>> {
    if sightings.is_sorted_by(|a, b| a.frame < b.frame) {
        return vec![sightings.to_vec()];
    }
    let mut ids: Vec<(Vec<Sighting>, Vec3)> = Vec::new();
    for frame in sightings.chunk_by(|a, b| a.frame == b.frame) {
        let mut waiting: Vec<(Sighting, Vec3)> =
            frame.iter().map(|seen| (*seen, centre(seen.points))).collect();
        let mut free: Vec<usize> = (0..ids.len()).collect();
        while !waiting.is_empty() {
            let pairs = (0..waiting.len()).flat_map(|seen| (0..free.len()).map(move |id| (seen, id)));
            let distance = |(seen, id): &(usize, usize)| (waiting[*seen].1 - ids[free[*id]].1).norm();
            let Some((seen, id)) = pairs.min_by(|a, b| distance(a).total_cmp(&distance(b))) else { break };
            let ((seen, at), id) = (waiting.remove(seen), free.remove(id));
            ids[id].0.push(seen);
            ids[id].1 = at;
        }
        ids.extend(waiting.into_iter().map(|(seen, at)| (vec![seen], at)));
    }
    ids.into_iter().map(|(sightings, _)| sightings).collect()
}
