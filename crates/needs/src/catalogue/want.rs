//! The needs that entries state.

use groundup_manifest::Node;

use super::entry::NeedRule;
use super::eval::Scope;
use super::template::Template;

/// A need as an entry states it, with its values filled in.
#[derive(Clone, Debug)]
pub(crate) struct Want {
    pub kind: WantKind,
    pub value: Node,
    /// Set to look in another namespace.
    pub namespace: Option<String>,
    /// What is lost, if the controller carries on without it.
    pub otherwise: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WantKind {
    Secret,
    ConfigMap,
    ServiceAccount,
    PriorityClass,
    Claim,
    StorageClass,
    Api,
    Exists,
    Ready,
    Address,
    Provided,
    PodSecurity,
    Pod,
    Container,
}

impl NeedRule {
    pub(super) fn wanted(&self) -> impl Iterator<Item = (WantKind, &Template)> {
        let keys = [
            (WantKind::Secret, &self.secret),
            (WantKind::ConfigMap, &self.config_map),
            (WantKind::ServiceAccount, &self.service_account),
            (WantKind::PriorityClass, &self.priority_class),
            (WantKind::Claim, &self.claim),
            (WantKind::StorageClass, &self.storage_class),
            (WantKind::Api, &self.api),
            (WantKind::Exists, &self.exists),
            (WantKind::Ready, &self.ready),
            (WantKind::Address, &self.address),
            (WantKind::Provided, &self.provided),
            (WantKind::PodSecurity, &self.pod_security),
            (WantKind::Pod, &self.pod),
            (WantKind::Container, &self.container),
        ];
        keys.into_iter().filter_map(|(kind, template)| Some((kind, template.as_ref()?)))
    }
}

pub(super) fn wants(rules: &[NeedRule], scope: &Scope) -> Vec<Want> {
    let mut wants = Vec::new();
    for rule in rules {
        for scope in scope.matches(&rule.each, &rule.when) {
            let text = |template: &Option<Template>| template.as_ref()?.text(&scope);
            for (kind, template) in rule.wanted() {
                let default_class = || Node::string("", &scope.origin);
                let value = template.fill(&scope);
                let value = value.or_else(|| (kind == WantKind::StorageClass).then(default_class));
                wants.extend(value.map(|value| Want {
                    kind,
                    value,
                    namespace: text(&rule.namespace),
                    otherwise: text(&rule.otherwise),
                }));
            }
        }
    }
    wants
}
