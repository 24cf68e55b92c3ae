// The little of GL that drawing with fragment shaders takes.
#pragma once

#include "gst/common/handles.hpp"
#include "gst/gl/texture.hpp"

#include <gst/gl/gl.h>

#include <array>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace kfft::gl {

struct program {
    unsigned name = 0;
};

struct uniform {
    const char* name;
    std::variant<int, float, extent, std::array<float, 4>, texture_id> value;
};

/// Draws on a context. Make and destroy it on any thread; everything else, and the whole life of whatever is given
/// a device, belongs inside run(). Failures throw kfft::backend_error.
class device {
public:
    /// Throws unless the context has GL 3 or GLES 3 with float targets.
    explicit device(GstGLContext* context);
    ~device();
    device(const device&) = delete;
    device& operator=(const device&) = delete;

    /// Does the work on the GL thread and waits. What it throws, or an error that GL notes, is thrown here.
    void run(const std::function<void()>& work);
    /// The same for work that only destroys, and so must go ahead even on a context that has failed.
    void release(const std::function<void()>& work) noexcept;

    /// The parts of a fragment shader follow the prelude and the definitions. Each text is compiled once.
    [[nodiscard]] program compile(std::initializer_list<std::string_view> parts,
                                  std::initializer_list<std::pair<const char*, int>> definitions = {});
    /// Shades `area` from the target's first texel on.
    void draw(program, texture_id target, extent area, std::initializer_list<uniform>,
              std::span<const uniform> more = {});
    void draw(program, const layer_target&, extent area, std::initializer_list<uniform>,
              std::span<const uniform> more = {});
    /// Four floats a texel. Waits for the GPU.
    [[nodiscard]] std::vector<float> read(texture_id, extent area);

    /// Throws if a texture of this size cannot be made; `what` says what it is for.
    void require_fit(extent, const std::string& what) const;
    /// Throws unless the bound framebuffer can be drawn to.
    void require_complete_target() const;
    /// Throws if GL has noted an error.
    void check() const;

    [[nodiscard]] GstGLContext* context() const { return context_.get(); }
    [[nodiscard]] const GstGLFuncs& calls() const { return *context_->gl_vtable; }
    [[nodiscard]] const std::string& name() const { return name_; }
    /// How many outputs a fragment may have: 4 to 8.
    [[nodiscard]] int most_targets() const { return most_targets_; }

private:
    void open();
    void close();
    void aim_at(texture_id target) const;
    void shade(program, extent area, std::span<const uniform>, std::span<const uniform> more);

    gst::object_ptr<GstGLContext> context_;
    std::string name_;
    int largest_side_ = 0;
    int most_targets_ = 4;
    unsigned framebuffer_ = 0;
    unsigned vertex_array_ = 0;
    std::map<std::string, program> programs_;
};

}  // namespace kfft::gl
