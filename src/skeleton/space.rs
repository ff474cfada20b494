//! Finds a file's units, its up axis and whether it is mirrored, from the sensor's habits and the body.

use serde::{Deserialize, Serialize};

use super::Joint::{self, *};
use super::figure::{is_tracked, mean};
use super::median;
use super::{Dims, Figure, Sensor, Vec3};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Axis {
    X,
    Y,
    Z,
    MinusX,
    MinusY,
    MinusZ,
}

impl Axis {
    pub const ALL: [Axis; 6] = [Axis::X, Axis::Y, Axis::Z, Axis::MinusX, Axis::MinusY, Axis::MinusZ];

    pub fn name(self) -> &'static str {
        ["x", "y", "z", "-x", "-y", "-z"][self as usize]
    }

    fn of(self, at: &Vec3) -> f32 {
        if (self as usize) < 3 { at[self as usize] } else { -at[self as usize - 3] }
    }

    fn opposite(self) -> Axis {
        Axis::ALL[(self as usize + 3) % 6]
    }

    /// Turns `at` so that this axis becomes y. Taking from 0 keeps zeros unsigned.
    pub fn upright(self, at: Vec3) -> Vec3 {
        match self {
            Axis::X => Vec3::new(0.0 - at.y, at.x, at.z),
            Axis::Y => at,
            Axis::Z => Vec3::new(at.x, at.z, 0.0 - at.y),
            Axis::MinusX => Vec3::new(at.y, 0.0 - at.x, at.z),
            // Cameras with y down then look along z, as a Kinect does.
            Axis::MinusY => Vec3::new(0.0 - at.x, 0.0 - at.y, at.z),
            Axis::MinusZ => Vec3::new(at.x, 0.0 - at.z, at.y),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unit {
    Metres,
    Centimetres,
    Millimetres,
    Inches,
    Pixels,
    /// Shares of a picture's width and height.
    Normalised,
    Unknown,
}

impl Unit {
    pub const ALL: [Unit; 7] = {
        use Unit::*;
        [Metres, Centimetres, Millimetres, Inches, Pixels, Normalised, Unknown]
    };

    pub fn name(self) -> &'static str {
        ["m", "cm", "mm", "in", "px", "normalised", "unknown"][self as usize]
    }

    pub fn per_metre(self) -> Option<f32> {
        [1.0, 100.0, 1000.0, 39.370_08].get(self as usize).copied()
    }

    /// Whether `figure` is between a small child and a very tall adult in this unit.
    pub fn suits(self, figure: &Figure) -> bool {
        self.per_metre().zip(figure.size()).is_some_and(|(unit, size)| (0.45..1.5).contains(&(size / unit)))
    }
}

type Frame = [Vec3; Joint::ALL.len()];

fn middle(frame: &Frame, left: Joint, right: Joint, own: Joint) -> Vec3 {
    let between = (frame[left as usize] + frame[right as usize]) / 2.0;
    [between, frame[own as usize], frame[left as usize]].into_iter().find(is_tracked).unwrap_or(between)
}

/// The direction from the hips to the shoulders, or the nearest thing that is tracked.
fn headwards(frame: &Frame) -> Option<Vec3> {
    let shoulders = middle(frame, ShoulderLeft, ShoulderRight, ShoulderCenter);
    let hips = middle(frame, HipLeft, HipRight, HipCenter);
    let ankles = middle(frame, AnkleLeft, AnkleRight, AnkleRight);
    let directions = [shoulders - hips, frame[Head as usize] - shoulders, hips - ankles];
    directions.into_iter().map(|direction| direction.normalize()).find(is_tracked)
}

impl Figure {
    fn share_of_points(&self, test: impl Fn(&Vec3) -> bool) -> f32 {
        mean(self.points().map(|at| Some(f32::from(test(at)))))
    }

    /// Whether the body is where a depth camera at the origin, looking along z, could have seen it.
    fn is_before_camera(&self) -> bool {
        let nearest = 0.3 * self.size().unwrap_or(0.0);
        let depth = median(self.points().map(|at| at.z)).unwrap_or(0.0);
        self.share_of_points(|at| at.z > nearest) > 0.97
            && self.share_of_points(|at| at.x.abs().max(at.y.abs()) < 1.2 * depth) > 0.8
    }

    /// Pictures count from a corner. Joints outside the frame are only estimated, and few.
    fn is_in_picture(&self) -> bool {
        self.share_of_points(|at| at.x >= 0.0 && at.y >= 0.0) > 0.8
    }

    /// The share of frames in which the trunk points along `axis`.
    pub fn uprightness(&self, axis: Axis) -> f32 {
        mean(self.0.iter().map(|frame| Some(f32::from(axis.of(&headwards(frame)?) > 0.7))))
    }

    /// Whether the body's lowest point along `axis` stays at 0, as on a laboratory's floor.
    fn is_on_floor(&self, axis: Axis) -> bool {
        let lowest = |frame: &Frame| frame.iter().map(|at| axis.of(at)).fold(f32::INFINITY, f32::min);
        let reach = 0.15 * self.size().unwrap_or(0.0);
        let is_down = |frame| Some(f32::from((-0.4 * reach..reach).contains(&lowest(frame))));
        mean(self.0.iter().map(is_down)) > 0.8
    }

    pub fn unit(&self, sensor: Sensor, dims: Dims) -> Unit {
        let is_picture = dims == Dims::Two || (sensor == Sensor::Video && self.is_in_picture());
        let is_level_with_camera = self.share_of_points(|at| at.z <= 0.0) > 0.1;
        let metric = [Unit::Metres, Unit::Centimetres, Unit::Millimetres];
        match metric.into_iter().find(|unit| unit.suits(self)) {
            _ if is_picture && self.share_of_points(|at| at.x < 1.1 && at.y < 1.1) > 0.6 => {
                if self.is_in_picture() { Unit::Normalised } else { Unit::Unknown }
            }
            Some(Unit::Metres) => Unit::Metres,
            _ if is_picture && is_level_with_camera && self.size() > Some(10.0) => Unit::Pixels,
            unit => unit.unwrap_or(Unit::Unknown),
        }
    }

    /// The sensor's own up axis wherever the data fits the sensor, so that someone lying down stays lying.
    pub fn up(&self, sensor: Sensor, dims: Dims) -> Axis {
        let is_picture = self.is_in_picture() && (dims == Dims::Two || sensor == Sensor::Video);
        let usual = match dims {
            _ if is_picture => Axis::MinusY,
            Dims::Two => Axis::Y,
            Dims::Three => sensor.up(),
        };
        let better =
            |best: Axis, axis| if self.uprightness(axis) > self.uprightness(best) { axis } else { best };
        let (trunk, vertical) = (Axis::ALL.into_iter().fold(usual, better), better(usual, usual.opposite()));
        if trunk == vertical {
            return trunk;
        }
        // Someone who bows has a level trunk, but not level legs.
        let stands = |frame: &Frame| {
            let legs = middle(frame, HipLeft, HipRight, HipCenter)
                - middle(frame, AnkleLeft, AnkleRight, AnkleRight);
            let is_up = |direction: Vec3| !is_tracked(&direction) || vertical.of(&direction) > 0.7;
            Some(f32::from(is_up(headwards(frame)?) && is_up(legs.normalize())))
        };
        let stands_at_times = mean(self.0.iter().map(stands)) > 0.1;
        let sensor_up = if stands_at_times { vertical } else { usual };
        let is_metric = Unit::ALL[..3].iter().any(|unit| unit.suits(self));
        if dims == Dims::Two || (is_metric && self.is_before_camera()) {
            return sensor_up;
        }
        if self.is_on_floor(trunk) && !(stands_at_times && self.is_on_floor(vertical)) {
            return trunk;
        }
        let floor = [Axis::Y, Axis::Z].into_iter().find(|axis| self.is_on_floor(*axis));
        let is_about_hips =
            median(self.0.iter().map(|frame| middle(frame, HipLeft, HipRight, HipCenter).norm()))
                < self.size().map(|size| 0.05 * size);
        let fits_sensor = is_picture || (sensor == Sensor::Video && is_about_hips);
        match floor {
            _ if fits_sensor => sensor_up,
            Some(floor) => floor,
            None if stands_at_times => vertical,
            None => trunk,
        }
    }

    /// Whether the axes are left-handed: knees, feet and elbows then bend the wrong way for the side
    /// that is called right.
    pub fn is_mirrored(&self, sensor: Sensor, up: Axis) -> bool {
        let Some(size) = self.size() else { return false };
        let rightwards = |at: &Frame| {
            let across = |left: Joint, right: Joint| at[right as usize] - at[left as usize];
            [across(ShoulderLeft, ShoulderRight), across(HipLeft, HipRight)].into_iter().find(is_tracked)
        };
        let evidence = mean(self.0.iter().map(|frame| {
            let right = rightwards(frame)?.normalize();
            let at = |joint: Joint| frame[joint as usize] / size;
            // About the rightward axis, knees bend one way and elbows and ankles the other.
            let bend = |[from, joint, to]: [Joint; 3], sign: f32| {
                let (upper, lower) = ((at(joint) - at(from)).normalize(), (at(to) - at(joint)).normalize());
                Some(sign * upper.cross(&lower).dot(&right))
            };
            Some(mean([
                bend([HipLeft, KneeLeft, AnkleLeft], -1.0),
                bend([HipRight, KneeRight, AnkleRight], -1.0),
                bend([KneeLeft, AnkleLeft, FootLeft], 0.5),
                bend([KneeRight, AnkleRight, FootRight], 0.5),
                bend([ShoulderLeft, ElbowLeft, WristLeft], 1.0),
                bend([ShoulderRight, ElbowRight, WristRight], 1.0),
            ]))
        }));
        // A Kinect takes everyone to be facing it, even from behind, so its limbs prove nothing by themselves.
        let is_as_sensed = sensor == Sensor::Depth(Axis::Y)
            && up == Axis::Y
            && self.is_before_camera()
            && mean(self.0.iter().map(|frame| Some(f32::from(rightwards(frame)?.x > 0.0)))) > 0.1;
        evidence < -0.03 && !is_as_sensed
    }
}
