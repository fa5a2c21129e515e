//! One HTTP request. It runs on a thread of its own, so that a cancel never waits for the network.

use std::io::Read;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;

use reqwest::blocking::Client;
use reqwest::header::{
    ACCEPT_ENCODING, ACCEPT_RANGES, CONTENT_LENGTH, CONTENT_RANGE, HeaderValue, RANGE, REFERER, RETRY_AFTER,
};
use reqwest::{Certificate, NoProxy, Proxy, StatusCode};
use url::Url;

use crate::locale::Message;
use crate::message;
use crate::model::{Error, Location, Route, io_cause, io_error, is_loopback};
use crate::sys::progress::{POLL, Task};
use crate::sys::small_file;

/// It covers the handshake too, in which Windows waits up to 10 s for each revocation list that it cannot reach.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// The blocking client applies this to each read, not to the whole body. The first read includes connecting.
const READ_TIMEOUT: Duration = Duration::from_secs(45);
/// The longest that a busy server can make us wait between two tries.
const PATIENCE_SECONDS: u64 = 30;
const REDIRECT_LIMIT: usize = 10;
/// As much as the HTTP library gives at once. Each chunk wakes two threads, and small writes cost the system more.
pub(super) const CHUNK_SIZE: usize = 512 << 10;

fn check_the_network() -> Message {
    message!("download-network-fix")
}

/// Why a request gave no file.
#[derive(Debug)]
pub(super) enum Failure {
    NotFound,
    /// The bytes that we have cannot be continued.
    BadRange,
    /// Trying again may help.
    Passing(Error),
    /// No connection came about in time. One more try is worth its wait: Windows remembers what held it up.
    Slow(Error),
    /// The site has answered, and trying again will not help.
    Refused(StatusCode, Error),
    Lasting(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Lasting(error)
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self::Lasting(error.into())
    }
}

/// Windows writes `https=HOST` for a plain proxy that serves HTTPS sites, and reqwest would speak TLS to that.
fn proxy_for_https(setting: &str, exceptions: &str) -> Option<Proxy> {
    let address = setting.split(';').find_map(|entry| entry.trim().strip_prefix("https="))?;
    let exceptions = NoProxy::from_string(&exceptions.replace(';', ",").replace("*.", ""));
    Some(Proxy::https(address).ok()?.no_proxy(exceptions))
}

/// The first of the proxies that a proxy script has named, each as `[scheme=][scheme://]host[:port]`.
fn first_proxy(list: &str) -> Option<Proxy> {
    let mut entries = list.split([';', ' ']).map(|entry| entry.trim_start_matches("https="));
    Proxy::all(entries.find(|entry| !entry.is_empty() && !entry.contains('='))?).ok()
}

/// The proxy that Windows' script gives for a site, or else the fixed one.
fn proxy_of_windows(site: &Url) -> Option<Proxy> {
    if let Some(list) = crate::sys::proxy_by_script(&site.origin().ascii_serialization())
        && let Some(proxy) = first_proxy(&list)
    {
        return Some(proxy);
    }
    let (setting, exceptions) = crate::sys::proxy_setting()?;
    proxy_for_https(&setting, &exceptions)
}

fn cannot_start(error: &reqwest::Error, route: &Route) -> Error {
    let is_pips = route.proxy.is_some() || route.certificates.is_some();
    let fix = if is_pips { message!("download-pip-route-fix") } else { message!("download-cannot-start-fix") };
    Error::failed(message!("download-cannot-start", root_cause = root_cause(error)), fix)
}

/// The system's own file, if `SSL_CERT_FILE` names one that is not there. The TLS library would then trust nothing.
#[cfg(unix)]
fn systems_certificates() -> Option<PathBuf> {
    let named = PathBuf::from(std::env::var_os("SSL_CERT_FILE")?);
    if named.exists() { None } else { openssl_probe::probe().cert_file }
}

/// Windows checks certificates by itself.
#[cfg(windows)]
fn systems_certificates() -> Option<PathBuf> {
    None
}

/// A client for that site, with the system's proxy settings and certificates.
pub(super) fn client(site: &Url, route: &Route) -> Result<Client, Error> {
    let trusted = route.clone();
    let redirects = reqwest::redirect::Policy::custom(move |attempt| {
        let stays_local = is_loopback(attempt.url()) && attempt.previous().iter().all(is_loopback);
        if attempt.previous().len() > REDIRECT_LIMIT {
            attempt.error(io_error(std::io::ErrorKind::Other, message!("download-redirect-loop")))
        } else if attempt.url().scheme() == "https" || stays_local || trusted.trusts(attempt.url()) {
            attempt.follow()
        } else {
            attempt.error(io_error(std::io::ErrorKind::Other, message!("download-redirect-to-http")))
        }
    });
    let is_named = ["HTTPS_PROXY", "ALL_PROXY"].iter().any(|name| std::env::var_os(name).is_some());
    let builder = if is_loopback(site) {
        // Plain HTTP, and a password in it, must not leave this machine.
        Client::builder().no_proxy()
    } else if let Some(proxy) = &route.proxy {
        Client::builder()
            .proxy(Proxy::all(proxy).map_err(|error| cannot_start(&error, route))?.no_proxy(NoProxy::from_env()))
    } else if !is_named && let Some(proxy) = proxy_of_windows(site) {
        Client::builder().proxy(proxy)
    } else {
        Client::builder()
    };
    let bundle = route.certificates.clone().filter(|file| file.is_file()).or_else(systems_certificates);
    let bundle = bundle.map(|file| small_file::read(&file)).transpose()?;
    let roots =
        Certificate::from_pem_bundle(&bundle.unwrap_or_default()).map_err(|error| cannot_start(&error, route))?;
    // They take the place of the system's, as they do for uv.
    let builder = if roots.is_empty() { builder } else { builder.tls_certs_only(roots) };
    let builder = match route.referer {
        // The library would put the last address there on a redirect.
        Some(page) => {
            builder.referer(false).default_headers([(REFERER, HeaderValue::from_static(page))].into_iter().collect())
        }
        None => builder,
    };
    builder
        .tls_danger_accept_invalid_certs(route.trusts(site))
        .user_agent(concat!("cuda-setup/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
        .timeout(READ_TIMEOUT)
        .redirect(redirects)
        .build()
        .map_err(|error| cannot_start(&error, route))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Length,
    BytesFrom(u64),
    Bytes { first: u64, last: u64 },
}

impl Wanted {
    pub fn offset(self) -> u64 {
        match self {
            Self::Length => 0,
            Self::BytesFrom(first) | Self::Bytes { first, .. } => first,
        }
    }
}

enum Event {
    Head { url: Url, start: u64, length: Option<u64>, takes_ranges: Option<bool> },
    Bytes(Vec<u8>),
    End,
}

pub(super) struct Response {
    /// Where the redirects have led.
    pub url: Url,
    /// The offset of its first byte. It is 0 if the server ignored the range.
    pub start: u64,
    /// The length of the whole file.
    pub length: Option<u64>,
    /// Not every server says so.
    pub takes_ranges: Option<bool>,
    events: Receiver<Result<Event, Failure>>,
    task: Task,
}

impl Response {
    pub fn start(client: &Client, url: &Url, wanted: Wanted, task: &Task) -> Result<Self, Failure> {
        let (sender, events) = sync_channel(1);
        let mut response =
            Self { url: url.clone(), start: 0, length: None, takes_ranges: None, events, task: task.clone() };
        let client = client.clone();
        let url = url.clone();
        std::thread::spawn(move || sender.send(transfer(&client, &url, wanted, &sender).map(|()| Event::End)));
        if let Event::Head { url, start, length, takes_ranges } = response.wait()? {
            response = Self { url, start, length, takes_ranges, ..response };
        }
        Ok(response)
    }

    /// The next bytes, or nothing at the end.
    pub fn chunk(&self) -> Result<Option<Vec<u8>>, Failure> {
        Ok(if let Event::Bytes(bytes) = self.wait()? { Some(bytes) } else { None })
    }

    fn wait(&self) -> Result<Event, Failure> {
        loop {
            self.task.check()?;
            match self.events.recv_timeout(POLL) {
                Ok(event) => return event,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::failed(message!("download-stopped"), check_the_network()).into());
                }
            }
        }
    }
}

fn transfer(
    client: &Client,
    url: &Url,
    wanted: Wanted,
    events: &SyncSender<Result<Event, Failure>>,
) -> Result<(), Failure> {
    let shown = Location::Web(url.clone());
    let (get, offset) = (|| client.get(url.clone()), wanted.offset());
    let request = match wanted {
        Wanted::Length => client.head(url.clone()),
        Wanted::BytesFrom(0) => get(),
        Wanted::BytesFrom(first) => get().header(RANGE, format!("bytes={first}-")),
        Wanted::Bytes { first, last } => get().header(RANGE, format!("bytes={first}-{last}")),
    };
    tracing::debug!(address = %shown, offset, "requesting");
    let sent = request.header(ACCEPT_ENCODING, "identity").send();
    let mut response = sent.map_err(|error| unreachable(&shown, &error, offset > 0))?;
    tracing::debug!(address = %shown, status = %response.status(), "answered");
    let refusal = |hint| Error::failed(message!("download-status", shown, status = response.status()), hint);
    let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
    let (start, length) = match response.status() {
        StatusCode::OK => (0, header(CONTENT_LENGTH).and_then(|length| length.parse().ok())),
        StatusCode::PARTIAL_CONTENT => {
            let range = header(CONTENT_RANGE).filter(|range| range.starts_with(&format!("bytes {offset}-")));
            (offset, range.ok_or(Failure::BadRange)?.rsplit_once('/').and_then(|(_, whole)| whole.parse().ok()))
        }
        // Such a server does not say, so the file is taken to be there.
        StatusCode::METHOD_NOT_ALLOWED | StatusCode::NOT_IMPLEMENTED if wanted == Wanted::Length => return Ok(()),
        StatusCode::RANGE_NOT_SATISFIABLE => return Err(Failure::BadRange),
        StatusCode::NOT_FOUND | StatusCode::GONE => return Err(Failure::NotFound),
        StatusCode::PROXY_AUTHENTICATION_REQUIRED => return Err(refusal(proxy_password()).into()),
        status
            if status.is_server_error()
                || matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT) =>
        {
            let asked = header(RETRY_AFTER).and_then(|seconds| seconds.parse().ok()).unwrap_or(0);
            std::thread::sleep(Duration::from_secs(PATIENCE_SECONDS.min(asked)));
            return Err(Failure::Passing(refusal(message!("download-server-busy-fix"))));
        }
        status => return Err(Failure::Refused(status, refusal(message!("download-refused-fix")))),
    };
    let takes_ranges = if offset > 0 { Some(start > 0) } else { header(ACCEPT_RANGES).map(|unit| unit == "bytes") };
    let mut event = Event::Head { url: response.url().clone(), start, length, takes_ranges };
    let mut buffer = vec![0; CHUNK_SIZE];
    // Sending fails once the receiver has lost interest.
    while events.send(Ok(event)).is_ok() {
        let count = response.read(&mut buffer).map_err(|error| {
            Failure::Passing(Error::failed(
                message!("download-broke-off", shown, root_cause = root_cause(&error)),
                check_the_network(),
            ))
        })?;
        if count == 0 {
            break;
        }
        event = Event::Bytes(buffer[..count].to_vec());
    }
    Ok(())
}

fn proxy_password() -> Message {
    message!("download-proxy-password-fix")
}

fn unknown_certificate() -> Message {
    let of_system = if cfg!(windows) {
        message!("download-certificate-fix-windows")
    } else {
        message!("download-certificate-fix-linux")
    };
    Message::lines([of_system, message!("download-certificate-fix-pip")])
}

/// A site that has sent bytes before is worth waiting for.
fn unreachable(shown: &Location, error: &reqwest::Error, has_answered: bool) -> Failure {
    let cause = root_cause(error);
    // The HTTP library tells these causes apart only in its words.
    let said = cause.as_verbatim().unwrap_or_default();
    let summary = message!("download-unreachable", shown, cause);
    if said.contains("certificate") {
        Error::failed(summary, unknown_certificate()).into()
    } else if said.contains("proxy auth") {
        Error::failed(summary, proxy_password()).into()
    } else if said.contains("tunnel error: unsuccessful") {
        Failure::Passing(Error::failed(summary, message!("download-proxy-refused-fix")))
    } else if error.is_connect() && error.is_timeout() && !has_answered {
        Failure::Slow(Error::failed(summary, check_the_network()))
    } else if error.is_redirect() {
        Error::failed(summary, check_the_network()).into()
    } else {
        Failure::Passing(Error::failed(summary, check_the_network()))
    }
}

fn root_cause(error: &(dyn std::error::Error + 'static)) -> Message {
    io_cause(std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_first_proxy_of_a_script_is_taken() {
        for list in ["one:3128;other:80", "http=other:80; https=one:3128", "http://one:3128 other"] {
            let proxy = format!("{:?}", super::first_proxy(list).unwrap());
            assert!(proxy.contains("one") && !proxy.contains("other"), "{proxy}");
        }
        assert!(super::first_proxy("").is_none());
    }

    #[test]
    fn windows_proxy_for_https_sites_is_spoken_to_in_plain_http() {
        let proxy = format!("{:?}", super::proxy_for_https("http=one:80; https=other:8080", "<local>").unwrap());
        assert!(proxy.contains(r#"scheme: "http""#) && proxy.contains("other"), "{proxy}");
        assert!(super::proxy_for_https("one:80", "").is_none());
    }
}
