// Calls into io.carbyne.arrow.NativeBridge.
#ifndef CARBYNE_JAVA_HPP
#define CARBYNE_JAVA_HPP

#include <jni.h>

#include <cstdint>
#include <vector>

namespace carbyne {

// The calling thread's access to Java for the length of one call from C. Its destructor frees the
// JNI local references made meanwhile. Every method turns a Java exception into an Error.
class Java {
 public:
  Java();
  ~Java();
  Java(const Java&) = delete;
  Java& operator=(const Java&) = delete;

  // These arrays are valid as long as this object is. NULL is passed as empty text.
  jbyteArray text(const char* utf8);
  jlongArray longs(const std::vector<jlong>& values);

  template <typename... Arguments>
  void call(const char* name, const char* signature, Arguments... arguments) {
    env_->CallVoidMethod(bridge_, method(name, signature), arguments...);
    check();
  }

  template <typename... Arguments>
  std::int64_t count(const char* name, const char* signature, Arguments... arguments) {
    return checked(env_->CallLongMethod(bridge_, method(name, signature), arguments...));
  }

  // A global reference to an AutoCloseable, for a Resource to take.
  template <typename... Arguments>
  jobject open(const char* name, const char* signature, Arguments... arguments) {
    return env_->NewGlobalRef(checked(env_->CallObjectMethod(bridge_, method(name, signature), arguments...)));
  }

 private:
  friend class Resource;

  jmethodID method(const char* name, const char* signature);
  void check();

  template <typename Result>
  Result checked(Result result) {
    check();
    return result;
  }

  JNIEnv* env_;
  jclass type_;
  jobject bridge_;
};

// Owns a Java object, and closes it in whichever thread runs the destructor.
class Resource {
 public:
  explicit Resource(jobject global) : object_(global) {}
  ~Resource();
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;

  jobject get() const { return object_; }

 private:
  jobject object_;
};

}  // namespace carbyne
#endif
