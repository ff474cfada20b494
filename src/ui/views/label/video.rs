//! A film beside the skeleton, kept in step with the playhead.

use leptos::html::Video as VideoElement;
use leptos::prelude::*;

use crate::project::Video;
use crate::ui::state::{App, Playback};
use crate::ui::views::kit::{Icon, button, number_field};

/// A playing film keeps its own time until it is this far out, since each seek makes it stutter.
const DRIFT_S: f64 = 0.12;

pub fn video(app: App) -> AnyView {
    let chosen = Memo::new(|_| {
        let take = app.take.get()?;
        Some((take.video.as_ref()?.name.clone(), app.videos.read().get(&take.id).map(|url| url.to_string())))
    });
    (move || chosen.get().map(|(name, url)| panel(app, name, url))).into_any()
}

fn panel(app: App, name: String, url: Option<String>) -> AnyView {
    let offset = Signal::derive(|| Some(app.take.read().as_ref()?.video.as_ref()?.offset));
    let set_offset = Box::new(|offset: Option<f64>| {
        let shift = |video: &mut Video| video.offset = offset.unwrap_or(0.0);
        app.edit_take("moving the video", |take| take.video.iter_mut().for_each(shift));
    });
    let remove = || app.edit_take("removing the video", |take| take.video = None);
    let picture = match url {
        Some(url) => film(app, name, url, offset),
        None => view! { <p class="quiet">{format!("Videos are not stored. Add {name} again, and its offset still holds.")}</p> }.into_any(),
    };
    view! {
        <div class="film">
            {picture}
            <div class="film-bar">
                {number_field("Offset (s)", "0.01", Signal::default(), offset, set_offset)}
                {button("Remove the video", remove).only_icon(Icon::CLOSE).view()}
            </div>
        </div>
    }
    .into_any()
}

fn film(app: App, name: String, url: String, offset: Signal<Option<f64>>) -> AnyView {
    let (element, is_ready) = (NodeRef::<VideoElement>::new(), Trigger::new());
    let Playback { seconds, is_playing, speed } = app.cursor.playback;
    Effect::new(move |_: Option<Option<()>>| {
        is_ready.track();
        let (film, wanted, speed) =
            (element.get()?, seconds.get() + offset.get()?, speed.get().unwrap_or(1.0));
        let length = Some(film.duration()).filter(|length| *length > 0.0)?;
        let plays = is_playing.get() && (0.0..length).contains(&wanted);
        film.set_muted(true);
        film.set_playback_rate(speed);
        if !film.seeking()
            && (film.current_time() - wanted.clamp(0.0, length)).abs()
                > if plays { DRIFT_S * speed.max(1.0) } else { 0.002 }
        {
            film.set_current_time(wanted.clamp(0.0, length));
        }
        match (plays, film.paused()) {
            // Pausing before it has begun rejects the promise, which is no fault.
            (true, true) => leptos::task::spawn_local(async move {
                _ = async { wasm_bindgen_futures::JsFuture::from(film.play()?).await }.await;
            }),
            (false, false) => film.pause().ok()?,
            _ => {}
        }
        Some(())
    });
    let fail =
        move |_| app.complain(format!("{name}: this browser cannot play the video. MP4 and WebM work best."));
    view! {
        <video
            node_ref=element
            src=url
            playsinline
            aria-label="Video"
            on:loadedmetadata=move |_| is_ready.notify()
            on:seeked=move |_| is_ready.notify()
            on:error=fail
        ></video>
    }
    .into_any()
}
