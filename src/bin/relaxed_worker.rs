fn main() {
    skelseg::engine::worker::serve(skelseg::protocol::DeviceKind::Cpu);
}
