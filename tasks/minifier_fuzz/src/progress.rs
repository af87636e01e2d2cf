//! Word of slow or surprising steps, for whoever is listening.

use std::sync::OnceLock;

static LISTENER: OnceLock<fn(&str)> = OnceLock::new();

pub fn listen(listener: fn(&str)) {
    LISTENER.get_or_init(|| listener);
}

pub fn announce(message: &str) {
    if let Some(listener) = LISTENER.get() {
        listener(message);
    }
}
