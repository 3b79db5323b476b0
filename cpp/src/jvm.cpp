#include "jvm.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <clocale>
#include <cstdlib>
#include <filesystem>
#include <future>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "carbyne/carbyne.hpp"

namespace carbyne {
namespace {

namespace fs = std::filesystem;

// A child of fork has the JVM's memory, but none of its threads.
bool is_forked() {
  static const pid_t first_caller = getpid();
  return getpid() != first_caller;
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::string class_path() {
  Dl_info self;
  dladdr(reinterpret_cast<void*>(&class_path), &self);
  std::error_code failure;
  fs::path folder = fs::canonical(self.dli_fname, failure).parent_path().parent_path() / "share" / "carbyne";
  std::string path;
  for (const auto& jar : fs::directory_iterator(folder, failure)) {
    path += (path.empty() ? "" : ":") + jar.path().string();
  }
  if (path.empty()) {
    throw Error(CARBYNE_NO_JVM, "Carbyne's jars are not in " + folder.string() + ". Install it with cmake --install.");
  }
  std::string more = environment("CARBYNE_CLASSPATH");
  return more.empty() ? path : path + ":" + more;
}

// A temporary folder that is removed at exit. The JVM is never shut down, so it would leave behind
// the native libraries that it unpacks.
const std::string& scratch_folder() {
  static const struct Folder {
    std::string path = (fs::temp_directory_path() / "carbyne-XXXXXX").string();
    Folder() {
      if (!mkdtemp(path.data())) throw Error(CARBYNE_NO_JVM, path + " could not be made. Set TMPDIR.");
    }
    ~Folder() {
      std::error_code ignored;
      if (!is_forked()) fs::remove_all(path, ignored);
    }
  } folder;
  return folder.path;
}

std::vector<std::string> java_options() {
  std::vector<std::string> words = {
      "-Djava.class.path=" + class_path(),
      "-Djava.io.tmpdir=" + scratch_folder(),
      "-XX:+PerfDisableSharedMem",
      // Ctrl-C and the other signals that end a program stay the program's.
      "-Xrs",
      // Java cuts the stack of the program's main thread to this size, which is 1 MB by default.
      "-Xss8m",
      "--add-opens=java.base/java.nio=ALL-UNNAMED",
      "--enable-native-access=ALL-UNNAMED",
  };
  std::istringstream more(environment("CARBYNE_JAVA_OPTS"));
  words.insert(words.end(), std::istream_iterator<std::string>(more), {});
  return words;
}

decltype(&JNI_CreateJavaVM) load_java() {
  fs::path library = CARBYNE_BUILT_WITH_JVM;
  if (std::string home = environment("JAVA_HOME"); !home.empty()) {
    library = fs::path(home) / "lib" / "server" / library.filename();
  }
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* create = handle ? dlsym(handle, "JNI_CreateJavaVM") : nullptr;
  if (!create) {
    std::string cause = dlerror();
    throw Error(CARBYNE_NO_JVM, "Java could not be loaded: " + cause + ". Point JAVA_HOME at Java 17 or later.");
  }
  return reinterpret_cast<decltype(&JNI_CreateJavaVM)>(create);
}

Jvm start() {
  std::vector<std::string> words = java_options();
  std::vector<JavaVMOption> options;
  for (std::string& word : words) options.push_back({word.data(), nullptr});
  JavaVMInitArgs arguments{JNI_VERSION_10, static_cast<jint>(options.size()), options.data(), JNI_FALSE};

  Jvm jvm{};
  JNIEnv* env;
  // Java takes the environment's locale, which would change how the program prints numbers.
  std::string locale = std::setlocale(LC_ALL, nullptr);
  jint code = load_java()(&jvm.vm, reinterpret_cast<void**>(&env), &arguments);
  std::setlocale(LC_ALL, locale.c_str());
  if (code == JNI_EEXIST) {
    throw Error(CARBYNE_NO_JVM, "This process has a JVM already. Use Carbyne's Java SDK in that one.");
  } else if (code != JNI_OK) {
    throw Error(CARBYNE_NO_JVM, "Java did not start. Check JAVA_HOME and CARBYNE_JAVA_OPTS.");
  }
  jclass type = env->FindClass("io/carbyne/arrow/NativeBridge");
  jmethodID constructor = type ? env->GetMethodID(type, "<init>", "()V") : nullptr;
  if (jobject bridge = constructor ? env->NewObject(type, constructor) : nullptr) {
    jvm.type = static_cast<jclass>(env->NewGlobalRef(type));
    jvm.bridge = env->NewGlobalRef(bridge);
  }
  env->ExceptionDescribe();
  jvm.vm->DetachCurrentThread();
  if (!jvm.bridge) {
    throw Error(CARBYNE_NO_JVM, "Carbyne's classes did not load; Java's reason is on stderr. Use Java 17 or later.");
  }
  return jvm;
}

}  // namespace

// A process can try to create a JVM only once, and should not do so on its main thread. The result
// is never freed, since a static object's destructor may still release a stream.
const Jvm& jvm() {
  if (is_forked()) {
    throw Error(CARBYNE_NO_JVM, "This process was forked from one that had used Carbyne, and Java does not survive "
                                "that. Start it afresh, as Python's \"spawn\" method does.");
  }
  static const auto* started = new std::shared_future<Jvm>(std::async(std::launch::async, start));
  return started->get();
}

// Attaching a thread costs as much as reading a batch, so the thread stays attached until it ends.
JNIEnv* enter() {
  struct Attachment {
    JavaVM* vm = nullptr;
    ~Attachment() {
      if (vm && !is_forked()) vm->DetachCurrentThread();
    }
  };
  thread_local Attachment attachment;
  JavaVM* vm = jvm().vm;
  void* env;
  if (vm->GetEnv(&env, JNI_VERSION_10) != JNI_OK) {
    if (vm->AttachCurrentThreadAsDaemon(&env, nullptr) != JNI_OK) {
      throw Error(CARBYNE_NO_JVM, "This thread could not enter Java. Give it a larger stack.");
    }
    attachment.vm = vm;
  }
  return static_cast<JNIEnv*>(env);
}

}  // namespace carbyne
