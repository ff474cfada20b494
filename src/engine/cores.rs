use burn::tensor::Device;
use futures::{FutureExt, StreamExt, stream};
use rayon::prelude::*;

use crate::model::is_cpu;

/// The result of work on the CPU. Unlike `block_on`, this may be nested, as it is when a waiting core takes up other work.
pub fn at_once<R>(work: impl Future<Output = R>) -> R {
    work.now_or_never().expect("the CPU never waits")
}

/// Does `work` on each of `items`, and keeps their order. A GPU, which has to be waited for, takes one at a time.
pub async fn on_all_cores<T: Send, R: Send>(
    device: &Device,
    items: Vec<T>,
    work: impl AsyncFn(T) -> R + Sync,
) -> Vec<R> {
    if is_cpu(device) {
        items.into_par_iter().map(|item| at_once(work(item))).collect()
    } else {
        stream::iter(items).then(|item| work(item)).collect().await
    }
}
