//! Room for the addresses that Services fix, since the real cluster's range is in no manifest.

use std::collections::BTreeSet;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use groundup_manifest::{Object, Origin};
use groundup_plan::rehearsal::{Form, Payload, StandIn};
use serde_json::json;

use super::{Payloads, placeholders};

/// A ServiceCIDR around each fixed address, and the Services that take a range for granted. The
/// server has both families from the start.
pub(super) fn ranges(payloads: &Payloads) -> (Vec<Payload>, Vec<StandIn>) {
    let (mut ranges, mut stand_ins) = (BTreeSet::new(), Vec::new());
    for service in payloads.inventory.of_kind("", "Service") {
        let spec = &service["spec"];
        let fixed = spec["clusterIPs"].items().iter().chain([&spec["clusterIP"]]);
        let fixed: Vec<IpAddr> = fixed.filter_map(|address| address.text().parse().ok()).collect();
        let asks_for_six = spec["ipFamilyPolicy"].text() == "RequireDualStack"
            || spec["ipFamilies"].items().iter().any(|family| family.text() == "IPv6");
        if asks_for_six || !fixed.is_empty() {
            stand_ins.push(StandIn::new("range", service.id()));
        }
        ranges.extend(fixed.into_iter().map(range_around));
    }
    let range = |(index, cidr)| {
        let (name, origin) = (format!("stand-in-{index}"), Origin::default());
        let object = Object::new("networking.k8s.io/v1", "ServiceCIDR", "", &name, &origin);
        let object = Object(placeholders::over(&json!({"spec": {"cidrs": [cidr]}}), &object));
        payloads.of(&object, Form::Optional)
    };
    (ranges.into_iter().enumerate().filter_map(range).collect(), stand_ins)
}

/// It is wide, so that another Service is unlikely to be given the address first.
fn range_around(address: IpAddr) -> String {
    match address {
        IpAddr::V4(it) => format!("{}/12", Ipv4Addr::from_bits(it.to_bits() >> 20 << 20)),
        IpAddr::V6(it) => format!("{}/108", Ipv6Addr::from_bits(it.to_bits() >> 20 << 20)),
    }
}
