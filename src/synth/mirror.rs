//! Finds where the examples themselves show that mirroring keeps a label true.

use super::Library;
use super::shape::Shape;

/// Two people's versions of one action usually differ by less than this; see [`Shape::difference`].
const ALIKE: f32 = 0.7;

/// For each class, the class that its mirror image is: itself if it is symmetric or was shown on both
/// sides, its twin if both a left and a right version were taught, and otherwise none.
pub fn mirror_classes(library: &Library) -> Vec<Option<usize>> {
    let classes = 0..library.classes.len();
    let shapes = |shape: fn(&[_]) -> Shape| -> Vec<Vec<Shape>> {
        classes.clone().map(|class| library.typical(class).map(shape).collect()).collect()
    };
    let (plain, mirrored) = (shapes(Shape::of), shapes(Shape::of_mirrored));
    let difference = |shapes: &[Shape], class: usize| {
        shapes.iter().flat_map(|a| plain[class].iter().map(|b| a.difference(b))).fold(f32::INFINITY, f32::min)
    };
    let nearest = |class: usize| {
        let all = classes.clone().map(|other| (other, difference(&mirrored[class], other)));
        let (twin, least) = all.min_by(|a, b| a.1.total_cmp(&b.1))?;
        // A twin must look more like the mirror image than like the action as it is.
        let is_twin = || least < 0.8 * difference(&plain[class], twin);
        (least < ALIKE && (twin == class || is_twin())).then_some(twin)
    };
    let nearest: Vec<Option<usize>> = classes.clone().map(nearest).collect();
    classes.map(|class| nearest[class].filter(|twin| nearest[*twin] == Some(class))).collect()
}
