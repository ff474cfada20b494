//! Starts a network from a trained one that may know other classes.

use crate::decode::States;
use crate::model::{Card, Tensors, Weights};

/// Overwrites `fresh` with what `old` learned. Classes that `old` lacks keep their fresh values.
pub fn inherit(fresh: &mut Tensors, card: &Card, old: &Weights) {
    let (states, old_states) = (card.states(), old.card.states());
    let classes = card
        .classes
        .iter()
        .enumerate()
        .filter_map(|(class, name)| Some((class, old.card.class_named(name)?)));
    let shared_states: Vec<(usize, usize)> = classes
        .chain(states.other().zip(old_states.other()))
        .flat_map(|(class, old_class)| states.of_class(class).zip(old_states.of_class(old_class)))
        .chain([(States::BACKGROUND, States::BACKGROUND)])
        .collect();
    for (name, matrix) in fresh {
        let source = &old.tensors[name];
        let (width, old_width) = (matrix.shape[1], source.shape[1]);
        if name.contains("to_states") {
            for (row, old_row) in matrix.values.chunks_mut(width).zip(source.values.chunks(old_width)) {
                shared_states.iter().for_each(|(state, old_state)| row[*state] = old_row[*old_state]);
            }
        } else if name.ends_with("from_states.weight") {
            for (state, old_state) in &shared_states {
                matrix.values[state * width..][..width]
                    .copy_from_slice(&source.values[old_state * width..][..width]);
            }
        } else {
            matrix.clone_from(source);
        }
    }
}
