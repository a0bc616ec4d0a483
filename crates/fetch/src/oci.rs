//! Artifacts from an OCI registry, as an anonymous client.

use std::collections::BTreeMap;

use flate2::read::GzDecoder;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use ureq::Body;
use ureq::http::header::{ACCEPT, AUTHORIZATION, HeaderName, LINK, WWW_AUTHENTICATE};
use ureq::http::{Response, StatusCode};

use crate::job::Job;
use crate::staging::Staging;
use crate::{FetchError, OciReference, Result, address, http};

const MANIFESTS: &str = "application/vnd.oci.image.manifest.v1+json, \
    application/vnd.docker.distribution.manifest.v2+json, */*";
const CHART_LAYER: &str = "application/vnd.cncf.helm.chart.content.v1.tar+gzip";

#[derive(Deserialize)]
struct Manifest {
    #[serde(default)]
    layers: Vec<Layer>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    media_type: String,
    digest: String,
}

#[derive(Deserialize)]
struct Tags {
    tags: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Grant {
    token: Option<String>,
    access_token: Option<String>,
}

/// Adds the artifact's chart if it has one, and otherwise its first layer, as Flux does.
pub(crate) fn pull(
    url: &str,
    reference: &OciReference,
    insecure: bool,
    job: &Job,
    into: &mut Staging,
) -> Result<()> {
    let mut repository = Repository::new(url, insecure, job)?;
    let manifest: Manifest = from_json(&match reference {
        OciReference::Digest(digest) => repository.by_digest("manifests", digest)?,
        OciReference::Tag(tag) => repository.manifest(tag)?,
        OciReference::Semver(range) => {
            let range = address::range(range)?;
            let tags = repository.tags()?;
            repository.manifest(address::highest(tags.iter().map(String::as_str), &range)?)?
        }
    })?;
    if let Some(chart) = manifest.layers.iter().find(|layer| layer.media_type == CHART_LAYER) {
        return into.add_chart(&repository.by_digest("blobs", &chart.digest)?[..]);
    }
    let layer = manifest.layers.first().ok_or_else(|| FetchError::new("it has no layers"))?;
    into.add_tar(GzDecoder::new(&repository.by_digest("blobs", &layer.digest)?[..]))
}

struct Repository<'a> {
    /// The scheme and host.
    registry: String,
    name: String,
    token: Option<String>,
    job: &'a Job,
}

impl<'a> Repository<'a> {
    fn new(url: &str, insecure: bool, job: &'a Job) -> Result<Self> {
        let place = address::url(url, &["oci"])?["oci://".len()..].trim_end_matches('/');
        let (host, name) = place.split_once('/').unwrap_or((place, ""));
        // The one registry whose API is not at its name.
        let host = if host == "docker.io" { "registry-1.docker.io" } else { host };
        Ok(Self {
            registry: format!("{}://{host}", if insecure { "http" } else { "https" }),
            name: address::name(name, "repository name")?.to_owned(),
            token: None,
            job,
        })
    }

    fn manifest(&mut self, tag: &str) -> Result<Vec<u8>> {
        let tag = address::name(tag, "tag")?.replace('+', "_");
        let response = self.get(&format!("/v2/{}/manifests/{tag}", self.name))?;
        Ok(http::body(response)?.read_to_vec()?)
    }

    fn by_digest(&mut self, collection: &str, digest: &str) -> Result<Vec<u8>> {
        let expected = digest.strip_prefix("sha256:").and_then(|hash| hex::decode(hash).ok());
        let expected = expected.ok_or_else(|| FetchError::new("not a valid SHA-256 digest"))?;
        let response = self.get(&format!("/v2/{}/{collection}/{digest}", self.name))?;
        let content =
            http::body(response)?.with_config().limit(self.job.limits.bytes).read_to_vec()?;
        if Sha256::digest(&content)[..] != expected {
            return Err(FetchError::new("the content does not match its digest"));
        }
        Ok(content)
    }

    fn tags(&mut self) -> Result<Vec<String>> {
        let mut tags = Vec::new();
        let mut next = Some(format!("/v2/{}/tags/list?n=1000", self.name));
        let mut bytes = 0;
        while let Some(path) = next {
            let response = self.get(&path)?;
            next = self.next_page(header(&response, LINK));
            let page = http::body(response)?.read_to_vec()?;
            bytes += page.len() as u64;
            if bytes > self.job.limits.bytes {
                return Err(FetchError::too_large());
            }
            tags.extend(from_json::<Tags>(&page)?.tags.unwrap_or_default());
        }
        Ok(tags)
    }

    /// The path in `</path>; rel="next"`. The token is not for any other host.
    fn next_page(&self, link: &str) -> Option<String> {
        let (target, _) = link.strip_prefix('<')?.split_once('>')?;
        let path = target.strip_prefix(&self.registry).unwrap_or(target);
        path.starts_with('/').then(|| path.to_owned())
    }

    fn get(&mut self, path: &str) -> Result<Response<Body>> {
        let response = self.send(path)?;
        match header(&response, WWW_AUTHENTICATE).strip_prefix("Bearer ") {
            Some(challenge) if response.status() == StatusCode::UNAUTHORIZED => {
                self.token = self.anonymous_token(challenge)?;
                self.send(path)
            }
            _ => Ok(response),
        }
    }

    fn send(&self, path: &str) -> Result<Response<Body>> {
        let url = format!("{}{path}", self.registry);
        let mut request = http::get(&url, self.job)?.header(ACCEPT, MANIFESTS);
        if let Some(token) = &self.token {
            request = request.header(AUTHORIZATION, format!("Bearer {token}"));
        }
        Ok(request.call()?)
    }

    /// Answers `realm="…",service="…"`, which even public repositories demand.
    fn anonymous_token(&self, challenge: &str) -> Result<Option<String>> {
        let pairs = challenge.split(',').filter_map(|pair| pair.trim().split_once('='));
        let fields: BTreeMap<_, _> = pairs.map(|(k, value)| (k, value.trim_matches('"'))).collect();
        let request = http::get(fields.get("realm").unwrap_or(&""), self.job)?
            .query_pairs(fields.get_key_value("service"))
            .query("scope", format!("repository:{}:pull", self.name));
        let grant: Grant = from_json(&http::body(request.call()?)?.read_to_vec()?)?;
        Ok(grant.token.or(grant.access_token))
    }
}

fn header(response: &Response<Body>, name: HeaderName) -> &str {
    response.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// serde's message is left out, as it may quote a token.
fn from_json<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    serde_json::from_slice(body).map_err(|_| FetchError::new("the server is not an OCI registry"))
}
