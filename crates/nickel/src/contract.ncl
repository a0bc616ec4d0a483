# What a plan gets that ships no contract of its own. It leaves the steps open, since Nickel stops at
# the first breach: groundup checks them afterwards, and reports all that is wrong together.
{
  ManifestPlan = {
    init | default = [],
    update | default = [],
    delete | default = [],
    restart | default = [],
    ..
  },
}
